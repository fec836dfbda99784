"""Secrets as people write them in Markdown. Each holds the word `oxtrimble`."""

# It reads as a sentence, so that only a label can keep it in.
VALUE = "it is the oxtrimble one"
LABELLED = [
    *("password: {}", "**Password:** {}", "Passphrase for the router: {}", "API key = {}"),
    *("Password -> {}", "Password2: {}", "PASSWORD IS {}", "my password is {}", "Wifi PIN - {}"),
    *("Password:\n{}", "Wifi password\n{}", "Wifi password\n\n{}", "The wifi password is\n{}"),
    *("## Password\n\n{}", "## Passwords\n\nOld ones.\n\n### Bank\n\n{}", "Logins\n===\n\n{}"),
    *("Passwords:\n\n- Mail: a\n- Bank: {}", "Passwords:\n\nMail: a\n\nBank: {}"),
    *("- Passwords\n  - Mail\n  - {}", "> Recovery codes\n>\n> 1. a\n> 2. {}"),
    *("| Wifi password | {} |", "| a | b |\n|-|-|\n| password | {} |"),
    "| Site | Password | Note |\n|-|-|-|\n| Mail | a | b |\n| Bank | {} | b |",
    "Wifi password (ask Sam if it does not work any more): {}",
    *("Password for the upstairs guest room: {}", "## Password backup\n\n{}"),
    "Here are the passwords you asked for:\n\n- {}",
    "Site    Password    Note\nBank    {}    old",
    "Site | Password\n-|-\nBank | {}",
    *("run `{}`", "```\n{}\n```"),
    *("Passwords\n=========\n\nOld ones.\n\n{}", "Passwords:\n\n- Mail\n  - a\n- Bank\n  - {}"),
    "| Site | API key |\n|-|-|\n| Mail | it is a long one, and so is wrapped |\n| Bank | {} |",
    *("Our API key is {}", "The password for the guest wifi is {}.", "My security answer is {}."),
    *("I changed the password last night to {}.", "My password has been changed to {}."),
    "We have been staying at the cabin since last week\nWifi password\n{}",
    "Password for the upstairs guest room at the cabin\n{}",
]
SECRETS = [
    *(shape.format(VALUE) for shape in LABELLED),
    *("**Password** oxtrimble", "Wifi password big oxtrimble tree", "DB_PASSWORD=oxtrimble"),
    *("- token: 'oxtrimble'", "pass: big oxtrimble tree", "## Secrets\n\n- Bank: oxtrimble"),
    *("Use oxtrimble as the password.", "Netflix login is sam / oxtrimble for now."),
    "We log in with the password oxtrimble on Mondays.",
    *("Use Oxtrimble as the password.", "Our password has been Oxtrimble since the spring."),
    "Oxtrimble, which Sam chose for the whole of the house last year, is still the wifi password.",
    "use oxtrimble2Xq9 or sk-oxtrimble-9f8e7d",
    *("We all use Oxtrimble-1987! at home.", "We all use xkqpzw-oxtrimble-hjwqas at home."),
]
