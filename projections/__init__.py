"""The Postgres projections. Each sub-package has its tables (`NNN_name.sql`), its fold and its reads."""
