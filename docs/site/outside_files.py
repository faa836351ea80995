"""A MkDocs hook that makes pages of the files outside docs/ that the manual links to."""

import posixpath
import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[2]
LINK = re.compile(r"(?<=\]\()[^):#\s]+(?=[#)])")

# Each file's path in the repository, and its page's on the site.
PAGES = {"README.md": "overview.md", "SECURITY.md": "security.md"}
SOURCES = {page: source for source, page in PAGES.items()}


def on_files(files, config):
    for source, page in PAGES.items():
        files.append(File.generated(config, page, content=(ROOT / source).read_text()))
    linked = {
        target_of(link, file.src_uri)
        for file in files.documentation_pages()
        for link in LINK.findall(file.content_string)
    }
    for source in sorted(linked):
        if source.endswith(".py") and (ROOT / source).exists():
            listing = f"# {source}\n\n````python\n{(ROOT / source).read_text()}````\n"
            files.append(File.generated(config, uri_of(source), content=listing))


def on_page_markdown(markdown, page, **_):
    """Links are written for the repository's layout, so point them at the site's."""
    uri = page.file.src_uri
    if uri.startswith("source/"):
        return markdown
    folder = posixpath.dirname(uri) or "."
    return LINK.sub(
        lambda link: posixpath.relpath(uri_of(target_of(link[0], uri)), folder), markdown
    )


def target_of(link, uri):
    """The path in the repository that a link on this page names."""
    folder = posixpath.dirname(SOURCES.get(uri, f"docs/{uri}"))
    return posixpath.normpath(posixpath.join(folder, link))


def uri_of(source):
    if source.endswith(".py"):
        return f"source/{source.removesuffix('.py')}.md"
    return PAGES.get(source, source.removeprefix("docs/"))
