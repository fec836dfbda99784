"""Writing a reply, and learning from stored mail."""

import mailbox
from email.message import EmailMessage

import pytest

from foreword.text.syntaxes import MAIL
from tests.writing import cached_bytes, knows, write

SAM, ANNIKA = "Sam Reed <sam@example.org>", "Annika Lind <annika@example.org>"
HEADERS = f"From: {SAM}\nTo: {ANNIKA}\nSubject: Re: plans\n\n"
QUOTED = (
    f"\n\nOn Mon, 4 May 2026 at 10:12, {ANNIKA} wrote:\n> Hi Sam,\n>\n"
    + "> The violet heron carries seventeen lanterns to Zorblax, whatever their colour.\n>\n" * 3
    + "> Best regards,\n> Annika\n"
)


@pytest.mark.parametrize("headers", [HEADERS, ""])
def test_each_name_goes_where_it_belongs(writer_with, headers):
    writer = writer_with()
    greeted = writer.words(f"{headers}Hi ‸{QUOTED}", syntax=MAIL)
    assert greeted[0] == "Annika"
    assert "Sam" not in greeted
    for gap in ("\n", "\n\n"):
        body = f"Hi Annika,\n\nThat suits me.\n\nBest regards,{gap}"
        signed = writer.words(f"{headers}{body}‸{QUOTED}", syntax=MAIL)
        assert signed[0] == "Sam"
        assert "Annika" not in signed


def test_quoted_text_supplies_names_and_subjects_but_no_style(writer_with):
    writer = writer_with()

    def reply(text):
        return f"{HEADERS}{text}‸{QUOTED}"

    assert writer.words(reply("Ask Zor"), syntax=MAIL)[0] == "Zorblax"
    assert "lanterns" in writer.words(reply("I like the lan"), syntax=MAIL)
    assert "lanterns" not in writer.words("I like the lan", syntax=MAIL)
    assert "seventeen" not in writer.ghost(reply("The violet heron carries "), syntax=MAIL)
    assert writer.words(reply("It is my favo"), syntax=MAIL)[0] == "favorite"
    assert writer.words("> Let me kn", syntax=MAIL) == []


def message(sender, recipient, name, **headers):
    made = EmailMessage()
    made["From"], made["To"], made["Subject"] = sender, recipient, "We met Subjectix there"
    for header, value in headers.items():
        made[header] = value
    body = f"We met {name} in the café.\n\n> We met Quotix there.\n"
    made.set_content(body, charset="cp1252", cte="base64")
    made.add_attachment("We met Attachix there.", filename="a.txt")
    return made


OWN, OTHERS = message(SAM, ANNIKA, "Zorblax"), message(ANNIKA, SAM, "Quuxley")
THIRD = message("list@example.org", SAM, "Quuxley")


def as_maildir(path):
    inbox = mailbox.Maildir(path)
    inbox.add(OTHERS)
    inbox.add_folder("Sent").add(OWN)
    inbox.add_folder("Junk").add(message(SAM, SAM, "Quuxley"))
    return path


def as_mbox(path, messages=(OWN, OTHERS, THIRD)):
    box = mailbox.mbox(path := path.with_suffix(".mbox"))
    for each in messages:
        box.add(each)
    box.close()
    return path


def as_files(path):
    path.mkdir()
    (path / "a.eml").write_bytes(bytes(OWN).replace(b"\n", b"\r\n"))
    (path / "b.eml").write_bytes(bytes(message(ANNIKA, SAM, "Quuxley", Received="by a")))
    (path / "c.eml").write_bytes(b"From: sam@example.org\nContent-Type: text/plain; charset=q\n\nx")
    return path


@pytest.mark.parametrize("store", [as_maildir, as_mbox, as_files])
def test_only_the_writers_own_unquoted_text_is_learned(writer_with, tmp_path, store):
    writer = writer_with(learn_from=(str(store(tmp_path / "mail")),))
    assert knows(writer, "Zorblax")
    assert not any(knows(writer, name) for name in ("Quuxley", "Quotix", "Subjectix", "Attachix"))
    assert writer.warnings == []
    assert b"Zorblax" not in cached_bytes()


def test_where_the_mail_does_not_show_the_writer_a_setting_does(writer_with, tmp_path):
    learn_from = (str(as_mbox(tmp_path / "mail", [OWN, OTHERS])),)
    unsure = writer_with(learn_from=learn_from)
    assert not knows(unsure, "Zorblax")
    assert not knows(unsure, "Quuxley")
    assert "mailAddresses" in unsure.warnings[0]
    told = writer_with(learn_from=learn_from, mail_addresses=("Sam@example.org",))
    assert (knows(told, "Zorblax"), knows(told, "Quuxley")) == (True, False)


def test_a_mail_file_can_be_excluded_and_another_file_is_no_mailbox(writer_with, tmp_path):
    box = str(as_mbox(tmp_path / "mail"))
    assert not knows(writer_with(learn_from=(box,), exclude=(box,)))
    assert "not a folder" in writer_with(learn_from=(str(write(tmp_path / "a.pdf")),)).warnings[0]
