def deliver(recipient, subject, body):
    """Send an email through the SMTP relay."""
    return recipient.smtp.sendmail(subject, body)
