"""One definition of each chart, for the page, notebooks and image files alike."""
