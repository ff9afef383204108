"""Why a model has no solution, and what to drop so that it has one."""
