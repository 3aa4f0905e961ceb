from pathlib import Path

import pytest

from vabanque_client.arena.commands import BadEntrant
from vabanque_client.arena.course.roster import parse_roster, read_roster
from vabanque_client.arena.course.students import students_of
from vabanque_client.arena.work import CANVAS, MOODLE, Work


def joined(text, *works):
    labelled = {f"{work.name}#{work.id}": work for work in works}
    return students_of(labelled, parse_roster(text))


def table(students):
    return [(student.name, student.id, student.label) for student in students]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "text",
    [
        "Identifier|Full name|Status\nParticipant 12|Zoë Lee|Submitted\nParticipant 7|Bo|None\n",
        "ID|Vollständiger Name|Status\nTeilnehmer/in12|Zoë Lee|x\nTeilnehmer/in7|Bo|x",
        "Идентификатор|Полное имя\r\nУчастник12|Zoë Lee\r\n|\r\nУчастник7|Bo\r\n",
        "ID|フルネーム\n参加者12|Zoë Lee\n参加者7|Bo",
        'Students||\n\n STUDENT |Id|SIS User ID\n  Points Possible||\n"Zoë  Lee"|12.0|a\nBo|7|b\n',
        'Student|ID|SIS User ID\nPoints Possible||\nZoë Lee|12|a\nBo|7|b\n"Student, Test"|99|\n',
        "Opiskelija|ID|SIS-tunnus\n||\nPisteet||\nZoë Lee|12|a\nBo|7|b\n",
        "学生|識別子|SISユーザーID\n配点||\nZoë Lee|12|\nBo|7|\n",
        "Section|Name|ID\nGroup 1|Zoë Lee|12\nGroup 2|Bo|7\n# end\nTotal||2\n```",
        "Last name|First name|ID number\nLee|Zoë|12\n|Bo|7\nLee|Zoë|12",
        "identifier|github_username|github_id|name\n12|zl|1|Zoë Lee\n7|||Bo\n",
    ],
)
def test_a_roster_of_any_system_and_language(text, separator):
    students = joined(text.replace("|", separator), Work("Zoë Lee", MOODLE, "12"))
    assert table(students) == [("Zoë Lee", "12", "Zoë Lee#12"), ("Bo", "7", "")]
    assert [student.private_notes for student in students] == [[], []]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_roster_as_a_spreadsheet_saves_it(encoding):
    Path("r.csv").write_text('sep=;\nName;ID\n"Müller; Zoë";007\n', encoding)
    assert [(row.name, row.id) for row in read_roster(Path("r.csv"))] == [("Müller; Zoë", "007")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("r.csv", "", "No row has a heading"),
        ("r.csv", "Ann,1\nBen,2", "No row has a heading"),
        ("r.csv", "Participant 1,Ann\nParticipant 2,Ben", "No row has a heading"),
        ("r.csv", "Name,ID\n", "no students"),
        ("r.csv", "Name,ID\nAnn,1\nBen,1", "the same id"),
        ("r.csv", 'Name,ID\n"Ann,1\nBen,2', "quotation mark"),
        ("r.csv", "Name\n" + "a\n" * 3000, "more than 2,000"),
        ("r.xlsx", "PK", "Save it as CSV"),
    ],
    ids=range(8),
)
def test_a_roster_that_cannot_be_used_says_why(name, text, cause):
    Path(name).write_text(text)
    with pytest.raises(BadEntrant, match=cause):
        read_roster(Path(name))


def test_namesakes_stay_apart_and_nobody_is_left_out():
    roster = 'Student,ID\n"Lee, Ann",1\n"Lee, Ann",2\n"Wu, Bo",3'
    students = joined(roster, Work("leeann", CANVAS, "2"), Work("wubo", CANVAS, "9"))
    assert table(students) == [
        *[("Lee, Ann", "1", ""), ("Lee, Ann", "2", "leeann#2"), ("Wu, Bo", "3", "")],
        ("wubo", "9", "wubo#9"),
    ]
    assert students[-1].private_notes == ["Not on the roster."]


def test_work_without_a_known_id_goes_by_its_name_unless_two_have_it():
    roster = 'Name,ID,Email\nAnn Lee,s1,\nAnn Lee,s2,\n"Müller, Zoë",s3,\nBo,s4,bw@x\nCy Wu,s5,'
    works = [Work("ann_lee"), Work("zoe muller"), Work("bw"), Work("wucy", CANVAS, "5")]
    students = joined(roster, *works)
    assert [s.label for s in students] == ["", "", "zoe muller#", "bw#", "wucy#5", "ann_lee#"]
    assert "s1 and s2" in students[-1].private_notes[0]
    assert "ann_lee" in students[0].private_notes[0]


def test_logins_are_not_taken_for_moodles_ids():
    students = joined("ID,Name\nabc12,#1 Fan\nxyz7,Bo", Work("Bo", MOODLE, "12"))
    assert table(students) == [("#1 Fan", "abc12", ""), ("Bo", "xyz7", "Bo#12")]


def test_clones_go_by_the_whole_username():
    roster = "identifier,github_username,github_id,name\ns1,Lee,1,\ns2,bo-wu,2,Bo\ns3,cy,3,\ns4,,,"
    works = [Work(f"hw-1-{name}") for name in ("ann-lee", "BO-WU", "cy")]
    assert table(joined(roster, *works))[:4] == [
        *[("s1", "s1", ""), ("Bo", "s2", "hw-1-BO-WU#"), ("s3", "s3", "hw-1-cy#")],
        ("s4", "s4", ""),
    ]


def test_each_member_gets_a_groups_work_though_its_id_is_another_students():
    rows = ["Participant 1,Ann,Red", "Participant 2,Bo,Red", "Participant 3,Cy,Blue"]
    students = joined("\n".join(["Identifier,Full name,Gruppe", *rows]), Work("Red", MOODLE, "3"))
    assert [student.label for student in students] == ["Red#3", "Red#3", ""]


def test_blind_marking_has_no_names():
    roster = "Identifier,Status,Grade\nParticipant 1,Submitted,\nParticipant 2,No submission,"
    students = joined(roster, Work("Participant 1", MOODLE, "1"))
    assert table(students) == [
        ("Participant 1", "1", "Participant 1#1"),
        ("Participant 2", "2", ""),
    ]
