"""For each subject, `WRITES` that follow on from each other and record every one of its event types."""


def write(method, *arguments, **named):
    """A call such as `book.studies.register(...)`, which still takes the book and the options of a write."""

    def call(book, **options):
        target = book
        for name in method.split("."):
            target = getattr(target, name)
        return target(*arguments, **named, **options)

    return call
