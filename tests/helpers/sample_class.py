"""Three sample students, as each site names their work and exports their grades."""

ANN, BO, CY = "sampleann_4242_9001_", "samplebo_4243_9002_", "samplecy_LATE_4244_9003_"
HEADER = "id,part,score,comment\n"

# In each export, @ marks Ann's cell and ~ marks Bo's. Cy hands in nothing.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Project 40 (5149),Project 4 (5150),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,100.00,100.00,(read only)
"Sample, Ann",4242,S001,asample,CS 101,7.50,@,0.00
"Sámple, Bo",4243,S002,bsample,"CS 101",,~,0.00
"Sample, Cy",4244,S003,csample,CS 101,,,0.00
"Student, Test",4999,,4c96f8,CS 101,,,0.00
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 55","Ann Sample",a@example.edu,"Submitted for grading",@,100.00,Yes,\
"Thursday, 24 September 2026, 9:26 PM",-,"<p>Two
lines</p>"
"Participant 56","Bo Sámple",b@example.edu,"Submitted for grading - 2 hours late",~,100.00,Yes,-,-,
"Participant 57","Cy Sample",c@example.edu,"No submission",,100.00,Yes,-,-,
"""
GERMAN = """\
ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,"Bewertung kann geändert \
werden","Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)"
Teilnehmer/in55,"Ann Sample",a@example.edu,Abgegeben,@,"100,00",Ja,"24. September 2026, 21:26",-
Teilnehmer/in56,"Bo Sámple",b@example.edu,Abgegeben,~,"100,00",Ja,-,-
Teilnehmer/in57,"Cy Sample",c@example.edu,Keine Abgabe,,"100,00",Ja,-,-
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Project 4 Points Grade <Numeric MaxPoints:100 \
Weight:10>,End-of-Line Indicator
#20067930,#asample,Sample,Ann,@,#
#20067931,#bsample,Sámple,Bo,~,#
#20067932,#csample,Sample,Cy,,#
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Student ID","Project 4 [Total Pts: 100 Score] |409581",\
"Grading Notes","Notes Format","Feedback to Learner","Feedback Format"
"Sample","Ann","asample","800000000","@","","","","HTML"
"Sámple","Bo","b_sample","800000001","~","","","Mine","HTML"
"Sample","Cy","csample","800000002","","","","","HTML"
"""
BO_LATE = "samplebo_LATE_4243_9100_"
ON_CANVAS = ("sampleann_4242_9001_", "samplebo_4243_9002_")
ON_MOODLE = ("Ann Sample_55_assignsubmission_file/", "Bo Sámple_56_assignsubmission_file_")
ON_BRIGHTSPACE = (
    "11-7 - Ann Sample - Sep 24, 2026 926 PM/",
    "12-7 - 20067931 - Robert Sámple- 24 September, 2026 926 PM - ",
)
ON_BLACKBOARD = tuple(f"P 4_{u}_attempt_2026-09-24-21-26-05_" for u in ("asample", "b_sample"))
EUROPEAN = CANVAS.replace(",", ";").replace("; ", ", ").replace(".", ",")


def export(text, ann="", bo=""):
    return (
        text.replace("@example", "\0").replace("@", ann).replace("~", bo).replace("\0", "@example")
    )


def fresh(room, text=CANVAS, ann="", bo=""):
    """Save a new export, and return the arguments that give it to grade."""
    return "--gradebook", room.file("export.csv", export(text, ann, bo))


def uploaded(room):
    """Return Ann's and Bo's grades in the upload, with "" for one that has no row."""
    grades = room.upload()
    ids = [("4242", "55", "asample"), ("4243", "56", "bsample", "b_sample")]
    return tuple(next((grades[n] for n in own if n in grades), "") for own in ids)


def filled(room, students, text, *words):
    room.grade(students, *fresh(room, text), *words)
    return uploaded(room)
