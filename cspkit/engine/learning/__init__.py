"""The search that learns from failure: lazy clause generation (Ohrimenko, Stuckey and Codish).

Read `analysis` first. `nogood` holds what it works on, `minimising` shortens its result, `database`
keeps and forgets clauses, `activity` chooses decisions, and `search` ties them together.
"""
