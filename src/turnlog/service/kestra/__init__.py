"""The bridge between a store and a table that Kestra's own plugin uses."""
