def resize_image(image, width):
    """Scale an image down to a thumbnail, keeping its aspect ratio."""
    return image.resample(width, image.height * width // image.width)
