"""Code that is joined by a shared string, such as a key, a URL, or the name of an event, a table or a setting."""
