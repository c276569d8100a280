"""Writes poms and other build files."""


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def coordinates(notation):
    tags = zip(("groupId", "artifactId", "version", "scope"), notation.split(":"), strict=False)
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in tags if value)


def needs(*notations, extra=""):
    listed = "".join(f"<dependency>{coordinates(it)}{extra}</dependency>" for it in notations)
    return f"<dependencies>{listed}</dependencies>"


def manages(*notations):
    return f"<dependencyManagement>{needs(*notations)}</dependencyManagement>"


def parent(notation):
    return f"<parent>{coordinates(notation)}</parent>"


def pom(body, notation="my:app:1"):
    return f'<project xmlns="http://maven.apache.org/POM/4.0.0">{coordinates(notation)}{body}</project>'


def properties(**values):
    listed = "".join(f"<{name}>{value}</{name}>".replace("_", ".") for name, value in values.items())
    return f"<properties>{listed}</properties>"


def plugin(artifact, body):
    return f"<build><plugins><plugin><artifactId>{artifact}</artifactId>{body}</plugin></plugins></build>"
