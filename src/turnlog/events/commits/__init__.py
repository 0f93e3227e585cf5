"""The event types, a module a subject. Once released, a type's fields and rules never change."""
