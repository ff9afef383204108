"""Keeping a count's progress in a `file`, under a `fingerprint` of the question that it answers.

Users' files hold these fingerprints, so whatever changes one needs a new format version, and a
reader of the old one like `version1`. The stored samples in the tests show when that has happened.
"""
