def translate(message, locale):
    """Look a message up in the gettext catalog of a locale."""
    return locale.catalog.get(message, message)
