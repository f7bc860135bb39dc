"""Why a search gave its order: the verdict, the saved trace and the report."""
