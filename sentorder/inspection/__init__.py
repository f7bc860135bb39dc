"""Why a search gave its order: the verdict, the saved trace, the report and the notebook view."""
