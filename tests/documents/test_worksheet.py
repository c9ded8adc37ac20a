from support import pdf_text, squeezed


def test_a_worksheet_keeps_its_answers_for_the_key(cli):
    assert cli("worksheet", "watermelon", "-o", "blank.pdf").status == 0
    assert cli("worksheet", "watermelon", "--answers", "-o", "key.pdf").status == 0
    blank, key = squeezed(pdf_text("blank.pdf")), squeezed(pdf_text("key.pdf"))
    assert "青绿蜷缩浊响清晰凹陷硬滑是" in blank
    for answer in ("0.381", "0.458", "纹理=清晰", "改选“脐部”、“触感”同样正确"):
        assert answer in key and answer not in blank
