"""Files of each plain language, with secrets that start with `hunter` in values, text and comments."""

from typing import NamedTuple


class Planted(NamedTuple):
    text: str
    shared: str  # names that other files may see


PLANTED = {
    "Mail.kt": Planted(
        '// hunterA\nclass Mailer(val relay: String = "hunterB") {\n    /* hunterC\n       hunterD */\n'
        '    val template = """\n        hunterE\n    """\n    val price = "pa$$hunterF \\${db:hunterG}"\n'
        '    fun deliver() = send("hunterH", relay, "my hunterI")\n    val footer = """hunterJ"""\n}\n',
        "Mailer relay template deliver",
    ),
    "build.gradle": Planted(
        "// hunterA\nsigningConfigs {\n    storePassword 'hunterB'\n    keyAlias \"hunterC ${hunterD}\"\n"
        "    notes = '''\n    hunterE\n    '''\n    /* hunterF */\n    pattern = /hunterG/\n}\n",
        "signingConfigs storePassword keyAlias notes",
    ),
    "mail.py": Planted(
        '"""hunterA\nhunterB"""\n# hunterC\ndef deliver(relay="hunterD", user=\'my hunterE\'):\n'
        '    """hunterF"""\n    return f"hunterG {relay}" + "{hunterH}"  # hunterI\n',
        "deliver relay user",
    ),
    "mail.js": Planted(
        "// hunterA\nconst relay = 'hunterB', sender = \"my hunterC\";\n/* hunterD\n hunterE */\n"
        "const footer = `hunterF ${relay}\n hunterG`;\nif (relay) /hunterH/.test(sender);\n"
        "const view = <p>a hunterI b</p>;\n",
        "relay sender footer",
    ),
    "mail.ts": Planted(
        "/** hunterA */\nexport interface Mailer { relay: 'hunterB' }\nlet footer = `hunterC`; // hunterD\n",
        "Mailer relay footer",
    ),
    "schema.sql": Planted(
        "-- hunterA\nCREATE TABLE owners (nickname VARCHAR(30) DEFAULT 'hunterB'); # hunterC\n"
        "/* hunterD\n hunterE */\nINSERT INTO owners VALUES ('it''s hunterF', \"hunterG\");\n"
        "CREATE USER app IDENTIFIED BY hunterH;\nCONNECT app/hunterI;\nSET secret = hunterJ;\n"
        "SELECT $$ hunterK $$;\nCOPY owners FROM stdin;\nhunterL\thunterM\n",
        "owners nickname",
    ),
    "beans.xml": Planted(
        '<?xml version="1.0"?>\n<!-- hunterA <hunterB hunterC="1"/> -->\n<beans>\n'
        '  <bean id="mailer" name="hunterD" secret=\'my hunterE\'>\n    <password>hunterF</password>\n'
        '    <![CDATA[ <hunterG> ]]>\n    <string name="greeting">a hunterH="b"</string>\n'
        "  </bean>\n</beans>\n",
        "beans mailer secret password greeting",
    ),
    "page.html": Planted(
        '<!-- hunterA -->\n<form action="hunterB"\n data-key=hunterC>\n  <p title="my hunterD">hunterE</p>\n'
        '  <script>const hunterF = "hunterG";</script>\n  <style>hunterH { color: hunterI }</style>\n'
        "</form>\n",
        "form action title script",
    ),
    "application.properties": Planted(
        "# hunterA\n! hunterB\ndb.password=hunterC\nmail.relay : hunterD \\\n    hunterE=x\nhunterF\n"
        'token "hunterG\nurl=jdbc://app:hunterH@host\n',
        "db password mail relay url",
    ),
    "application.yml": Planted(
        "# hunterA\ndb:\n  password: hunterB # hunterC\n  relays:\n    - hunterD\n    - host: 'hunterE'\n"
        "  notes: |\n    hunterF: x\n    hunterG\n  list: [hunterH, hunterI]\n  anchored: &hunterJ hunterK\n"
        '  odd: hunterL: hunterM\n  quoted: "hunterN: a\n    hunterO: b"\n',
        "db password relays host notes",
    ),
    "settings.json": Planted(
        '{\n  // hunterA\n  "password": "hunterB",\n  "relays": ["hunterC", {"host": "my hunterD"}],\n'
        '  "escaped": "a \\"hunterE\\": b",\n  "hunter4f9a8b7c6d5e": true\n}\n',
        "password relays host escaped",
    ),
    "config.toml": Planted(
        '# hunterA\n[database]\npassword = "hunterB"\nrelays = [\n  \'hunterC\',\n]\nnotes = """\n'
        'hunterD = 1\n"""\nbare = hunterE\nlogin = { user = "hunterF" }\nfooter = """\nhunterG = 2"""\n',
        "database password relays notes user",
    ),
}
