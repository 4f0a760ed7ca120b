"""What users wait for: every route, command and console page, on a real site and on a large simulated one."""
