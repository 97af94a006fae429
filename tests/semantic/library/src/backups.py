def archive_database(database, target):
    """Dump every table into a compressed tarball each night."""
    return target.write(database.dump().gzip())
