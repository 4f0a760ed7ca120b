"""Which of a landmark's photos queries are compared with (Weyand 2016, §6.6)."""
