"""What names and cells look like in a column that tells people or things apart, and does not describe them."""

import re
from collections.abc import Sequence
from typing import Literal

import polars as pl

from dtviz.table.ordering import natural_order

# What a column's name says that it holds:
#   key      an identifier, whatever its values
#   contact  a telephone or card number, if the values are that long
#   address  an address, if the values are that long
#   person   one of many people, unless it has a few words such as new and returning, or small numbers
#   noun     one of many things, if it has that many values
#   unit     the same, but only as a number or a code, since a subject may also be Maths
#   serial   the number of the row, if no two rows share one
#   measure  an amount or a time, which is a feature even where it happens to run 1, 2, 3
Naming = Literal["key", "contact", "address", "person", "noun", "unit", "serial", "measure"]

_PEOPLE = (
    "patient|pat|customer|cust|client|account|acct|student|pupil|employee|emp|user|member|person|participant"
    "|respondent|applicant|candidate|borrower|donor|player|driver|doctor|physician|teacher|prof|agent|owner|manager"
    "|worker|buyer|seller|guest|passenger|author|firm|company|supplier|vendor|staff|nurse|rep|salesperson|pers"
    "|panell?ist|rater|judge"
)
_UNITS = (
    "subject|subj|case|family|household|child|kid|mother|mom|couple|pair|twin|school|hospital|clinic|cent(er|re)|site"
    "|store|shop|branch|station|vill(age)?|county|district|municipality|state|country|team|cluster|animal|rat|mouse|dog"
    "|chick|herd|litter|plant|plot|batch|item|order|invoice|policy|ticket|loan|contract|transaction|study|sample"
    "|cow|horse|pig|sheep|bird|tree|stratum"
)
_CHINESE_PEOPLE = (
    "患者|病人|客[户戶]|顾客|学生|學生|[员員职]工|用[户戶]|会员|會員|联系人|负责人|申请人|[医醫]生|教师|供应商"
    "|考生|业务员|销售员|受试者"
)
_NUMBER = "(no|nr|num|nbr|number|#)"
# Words that end in "id" by chance.
_NOT_IDS = "paid|said|acid|valid|fluid|liquid|solid|humid|lipid|grid|brid|oid|covid|rapid|arid|aid|bid|kid|mid|drid"
# Each is matched against the whole name, in lower case, with one space between its words.
_NAMINGS: dict[Naming, str] = {
    "key": rf"id|(id|roll) ?{_NUMBER}|(.* )?([gu]?uid|ssn|mrn|iban)"
    rf"|(.* )?({_PEOPLE}|subject|subj) ?(id|key|ref|name)|({_PEOPLE}) ?{_NUMBER}"
    r"|(.*your )?(full|first|last|given|family|middle|maiden|sur|fore|nick|contact|login)? ?name"
    r"|.*(姓名|名字|昵称|用户名|名前|[学學工单單证證账帳卡考]号|[学學工帳]號|病[历案]号|住院号|门诊号|微信号|准考证)是?"
    rf"|({_CHINESE_PEOPLE}) ?(id|名称?|编?号)",
    "contact": rf"(.* )?((tele|cell)?phone|mobile|cell|tel|fax|qq|card|passport|social security)( ?{_NUMBER})?( \d)?"
    r"|.*(电话|電話|手机|手機|联系方式|身份[证證]|护照|会员卡)(号码?|號碼?)?是?",
    "address": r"(.* )?(address|addr|street|e ?mail)( line)?( ?\d)?|.*(地址|住址|邮箱|郵箱|邮件)",
    "person": rf"({_PEOPLE})( ?code)?|{_CHINESE_PEOPLE}",
    "noun": rf".* id|id .*|(?!.*({_NOT_IDS})$)(.* )?\w+id|({_UNITS}|lot) ?{_NUMBER}|.*(编号|編號|番号|번호)|名称|名稱",
    "unit": rf"({_UNITS})( ?code)?|(.* )?nr|.* #|样本|样例",
    "serial": rf"(day|obs|observation|record|example|instance|serial|trial|row|s ?n)( ?{_NUMBER})?|{_NUMBER}|.+ no"
    r"|index|idx|row ?names?|unnamed 0|№|.*(序号|序號)|天|日|第[几幾]天|天次|日次|序|号|號",
    "measure": r"(.* )?(age|year|yr|quarter|month|week|days|hour|hr|minute|min|second|time|timestamp|date|period|tenure"
    r"|duration|experience|size|dose|level|score|rank|price|cost|amount|total|income|revenue|sale|value|population|pop"
    r"|gdp|weight|height|length|depth|distance|temperature|temp|count|quantity|volume|gross|budget|profit"
    r"|balance|salary|spend|asset|created|updated)s?( .*)?"
    r"|.*(年|月|周|龄|齡|时|時|期|数|數|量|额|額|价|價|分|度|收入|工资|利润|资产|成本|预算|人口|排名).?",
}
_FORM_REMARK = re.compile(r"(?i)[(（](optional|required|[必选]填)[)）]")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[#№]|[^\W\dA-Za-z_]+")

_CONTENTS = {
    "e-mail addresses": r"[^@\s]+@[^@\s]+\.\w\w",
    "telephone or card numbers": r"^(\+|\(0?\d{2,4}\))[-. ()\d]{8,}$|^\d{3,4}([-. ]\d{3,4}){2,3}$"
    r"|^0\d{2,4}[- ]\d{6,8}$|^\d{3}-\d\d-\d{4}$|^\d{3,6}\*{4,}\d{3}[\dXx]$",
    "long codes": r"^[A-Za-z]{1,6}[-_ ]?(\d{4}[-_])?\d{5,}[A-Za-z]?$|^\d{15,}[Xx]?$"
    r"|^(?i:[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12,})$"
    r"|^[A-Z]{2}\d\d( ?[A-Z\d]{4}){3,}",
    "network addresses or number plates": r"^(\d{1,3}\.){3}\d{1,3}|^\p{Han}[A-Z]·?[A-Z\d]{4,5}\d$",
    "street addresses": r"(?i)^\d+[a-z]?,? .*\b(st|street|rd|road|ave|avenue|lane|ln|drive|dr|way|blvd|court)\b"
    r"|[路街道巷弄]\d+[号號]",
}
# Common names that are seldom anything else. A column of people has some of them; one of places or products has few.
_GIVEN_NAMES = """
    aaron adam ahmed alan alex alexander ali alice alicia amanda amy ana andrea andrew angela ann anna anne anthony
    antonio barbara ben benjamin beth betty bill bob brian bruce carl carla carlos carol catherine charles chloe chris
    christine christopher claire dan daniel dave david deborah dennis diana donald donna dorothy edward elena elizabeth
    emily emma eric erik eva eve fatima francisco frank fred gary george grace greg hana hannah hans harry heather helen
    henry ian isabella ivan jack jacob james jane janet jason jean jeff jeffrey jennifer jessica jim joan joe john
    jonathan jose joseph joshua juan judy julia julie karen kate katherine kathleen keith ken kenneth kevin kimberly
    larry laura lena leo liam linda lisa lucas lucy luis margaret maria marie mark martha martin mary matthew melissa
    michael michelle mike mohammed muhammad nancy nicholas nicole nina noah olga oliver olivia omar pamela patricia
    patrick paul pedro peter philip pierre priya rachel rahul raj raymond rebecca richard robert roger ronald ruth ryan
    sam samuel sandra sara sarah scott sharon simon sofia sophia sophie stephanie stephen steve steven susan thomas tim
    timothy tom tony victor walter william zoe mr mrs ms miss dr wang li zhang liu chen yang zhao huang zhou wu xu
"""
_SURNAMES = (
    "王李张張刘劉陈陳杨楊赵趙吴吳徐孙孫马馬朱胡郭何林"
    "罗羅梁谢謝宋许許邓鄧冯馮韩韓曹曾彭肖蔡潘董袁于余叶葉蒋蔣杜魏程吕丁任姚卢傅钟崔谭廖范汪陆"
)
_GIVEN_NAME_SET = frozenset(_GIVEN_NAMES.split())
_WORDS_ONLY = re.compile(r"[^\W\d_]+([-'’., ]+[^\W\d_]+){0,4}\.?")
_INITIALS_AND_SURNAME = re.compile(r"([A-Z]\. ?){1,2}[A-Z][a-z]+")
_SERIAL = r"^(\D{0,8})([0-9]{1,7})(?:\.0)?$"


def naming(name: str) -> Naming | None:
    """What a column's name says that it holds. `CustomerNumber`, `customer_number` and `CUSTNUM` say the same."""
    words = " ".join(_WORD.findall(_FORM_REMARK.sub("", name))).lower()
    return next((kind for kind, pattern in _NAMINGS.items() if re.fullmatch(pattern, words)), None)


def is_part_of_a_name(name: str) -> bool:
    """Such as `first_name`, which different people share."""
    return bool(re.match(r"(?i)(first|last|given|family|middle|maiden|sur|fore).?name", name))


def may_number_the_rows(name: str) -> bool:
    return naming(name) not in (None, "measure", "contact", "address")


def named_as_identifier(name: str) -> bool:
    """Whether the name alone says so, with no values to go by."""
    return naming(name) == "key" or bool(re.fullmatch(r"(?i:(.*[-_ .])?id|no\.?|index)|.*[a-z]I[dD]|.*[编序]号", name))


def identifying_content(texts: pl.Series) -> str | None:
    """What some of a column's distinct texts are, such as `e-mail addresses`, if most are of a kind that identifies."""
    listed = texts.to_list()
    if re.search(r"[\d@]", "".join(listed)):
        for what, pattern in _CONTENTS.items():
            if 2 * texts.str.contains(pattern).sum() > len(texts):
                return what
    return "people's names" if _are_names(listed) else None


def _are_names(texts: Sequence[str]) -> bool:
    if len(texts) < 3:
        return False
    chinese = [text for text in texts if re.fullmatch("[\u4e00-\u9fff][\u4e00-\u9fff*]{1,3}", text)]
    if 4 * len(chinese) > 3 * len(texts):
        return 2 * sum(text[text[0] in "小老"] in _SURNAMES for text in chinese) > len(texts) and not natural_order(
            texts
        )
    if 4 * sum(bool(_INITIALS_AND_SURNAME.fullmatch(text)) for text in texts) > 3 * len(texts):
        return True
    # The given name comes first, or after the comma.
    starts = [re.split("[ .]", text.split(", ")[-1])[0].lower() for text in texts if _WORDS_ONLY.fullmatch(text)]
    known = sum(start in _GIVEN_NAME_SET for start in starts)
    return 4 * len(starts) > 3 * len(texts) and known > 1 and 4 * known > len(texts)


def are_serial_numbers(ids: pl.Series) -> bool:
    """Whether the ids only count the rows off, as 1, 2, 3 or D1, D2, D3 do, and so tell nothing of anyone."""
    prefixes, digits = ids.filter(ids != "").str.extract_groups(_SERIAL).struct.unnest()
    if not len(digits) or digits.has_nulls() or prefixes.n_unique() > 1 or digits.n_unique() < len(digits):
        return False
    return bool((digits.cast(pl.Int64) <= max(100, 2 * len(ids))).all())
