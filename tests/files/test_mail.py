"""Writing a reply, and learning from stored mail."""

import mailbox
from email.message import EmailMessage

import pytest

from foreword.files.mail import unquoted_prose
from foreword.text.syntaxes import MAIL
from tests.support.writing import cached_bytes, knows, write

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


def test_an_open_mail_teaches_no_other_document(writer_with, tmp_path):
    path = write(tmp_path / "sent" / "a.eml", f"{HEADERS}We met Zorblax there.\n")
    writer = writer_with(tmp_path)
    with writer.at(f"{HEADERS}We met Quuxley there.\n\n> We met Quotix there.\n", MAIL, path):
        assert knows(writer, "Zorblax")  # from the file
        assert not knows(writer, "Quuxley")
        assert not knows(writer, "Quotix")


@pytest.mark.parametrize(
    "divider",
    [
        f"{30 * '_'}\nFrom: Quotix Lee\nSent: Monday\nTo: Sam\n",
        "*From:* Quotix Lee\n*To:* Sam\n*Subject:* Lunch\n",
        "Von: Quotix Lee\nGesendet: Montag\n",
        "De : Quotix Lee\nEnvoyé : lundi\n",
        "On Mon, 4 May 2026 at 10:12, Quotix Lee wrote:\n",
        "On Mon, 4 May 2026 at 10:12, Quotix Lee <\nlee@example.org> wrote:\n",
        "On Mon, 4 May 2026 at 10:12, Quotix Lee <lee@example.org>\nwrote:\n",
        "Le 4 mai 2026 à 10:12, Quotix Lee\n<lee@example.org> a écrit :\n",
        f"{30 * '_'}\nLähettäjä: Quotix Lee\n\nLähetetty: maanantai\n",
        "From: Quotix Lee\nReply-To: Quotix\nDate: Monday\n",
        "On May 4, at 10:00 AM, Quotix 54 <l84@example.org<mailto:l84@example.org>> wrote:\n",
        "From: Quotix Lee Sent: Monday To: Sam\n",
        "---- On Mon, 4 May 2026 10:00 Quotix Lee <lee@example.org> wrote ----\n",
        "2026-05-04 10:00 GMT+01:00 Quotix Lee <lee@example.org>:\n",
        "Quotix Lee <lee@example.org>\nwrote:\n",
        "On Monday, Quotix Lee wrote:\n",
        "Le 4 mai 2026 à 10:12, Quotix Lee a écrit\xa0:\n",
        "Quotix Lee <lee@example.org> schrieb am Mo., 4. Mai 2026, 10:00:\n",
        "-- \nSam Reed, who is with Quotix Ltd.\n",
    ],
)
def test_nothing_below_a_quoted_header_or_a_signature_is_the_writers(divider):
    text = f"{HEADERS}We met Zorblax there.\n\n{divider}\nWe met Quotix.\n\nSo did Quotix.\n"
    assert unquoted_prose(text.encode()) == "We met Zorblax there."


def with_headers(sender, name, **headers):
    fields = {field.replace("_", "-"): value for field, value in headers.items()}
    return message(sender, ANNIKA if sender == SAM else SAM, name, **fields)


@pytest.mark.parametrize("folder", ["drafts", "sent"])
def test_a_received_message_is_not_the_writers_wherever_it_is_filed(writer_with, tmp_path, folder):
    write(tmp_path / folder / "a.eml", str(with_headers(ANNIKA, "Quuxley", Received="by a")))
    if folder == "sent":
        write(tmp_path / folder / "b.eml", str(OWN))
    assert not knows(writer_with(tmp_path), "Quuxley")


@pytest.mark.parametrize("name", ["Sent-1", "Gesendet"])
def test_thunderbirds_folders_are_read_without_what_was_deleted(writer_with, tmp_path, name):
    kept = with_headers(SAM, "Zorblax", X_Mozilla_Status="0001")
    deleted = with_headers(SAM, "Quuxley", X_Mozilla_Status="0009")
    as_mbox(tmp_path / "box", [kept, deleted]).rename(tmp_path / name)
    write(tmp_path / f"{name}.msf", "")
    writer = writer_with(learn_from=(str(tmp_path),))
    assert (knows(writer, "Zorblax"), knows(writer, "Quuxley")) == (True, False)


def test_gmails_export_is_sorted_by_its_labels(writer_with, tmp_path):
    messages = [
        with_headers(SAM, "Zorblax", X_Gmail_Labels="Sent,Junk food", Received="by a"),
        with_headers(SAM, "Quuxley", X_Gmail_Labels="Spam"),
        with_headers(ANNIKA, "Quuxley", X_Gmail_Labels="Inbox"),
    ]
    box = as_mbox(tmp_path / "All mail Including Spam and Trash", messages)
    writer = writer_with(learn_from=(str(box),))
    assert (knows(writer, "Zorblax"), knows(writer, "Quuxley")) == (True, False)


@pytest.mark.parametrize(
    ("parameters", "body", "prose"),
    [
        ("format=flowed; delsp=yes", b"We met Zorb \nlax  \nthere.\n", "We met Zorblax there."),
        ("format=flowed", b"We met \n Zorblax.\n> Not \n> this.\n", "We met Zorblax."),
        ("charset=iso-8859-1", b"We don\x92t \x93like\x94 it.\n", "We don’t “like” it."),
    ],
)
def test_a_body_is_read_as_its_sender_saw_it(parameters, body, prose):
    headers = f"Content-Type: text/plain; {parameters}\n\n".encode()
    assert unquoted_prose(headers + body) == prose
