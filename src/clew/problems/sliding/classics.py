"""Traditional layouts of Huarong Dao, the Chinese Klotski."""

from typing import NamedTuple


class Classic(NamedTuple):
    pinyin: str
    simplified: str
    traditional: str
    layout: str


CLASSICS = (
    Classic("Heng Dao Li Ma", "横刀立马", "橫刀立馬", "HAAI/HAAI/JBBK/JNOK/P..Q"),
    Classic("Zhi Hui Ruo Ding", "指挥若定", "指揮若定", "HAAI/HAAI/NBBO/JPQK/J..K"),
    Classic("Jiang Yong Cao Ying", "将拥曹营", "將擁曹營", ".AA./HAAI/HJKI/NJKO/BBPQ"),
    Classic("Qi Tou Bing Jin", "齐头并进", "齊頭並進", "HAAI/HAAI/NOPQ/JBBK/J..K"),
    Classic("Bing Fen San Lu", "兵分三路", "兵分三路", "NAAO/HAAI/HBBI/JPQK/J..K"),
    Classic("Yu Sheng Xi Li", "雨声淅沥", "雨聲淅瀝", "HAAN/HAAO/IBBJ/IK.J/PK.Q"),
    Classic("Zuo You Bu Bing", "左右布兵", "左右佈兵", "NAAO/PAAQ/HIJK/HIJK/.BB."),
    Classic("Tao Hua Yuan Zhong", "桃花园中", "桃花園中", "NAAO/HAAI/HJKI/PJKQ/.BB."),
    Classic("Yi Lu Jin Jun", "一路进军", "一路進軍", "HAAN/HAAO/IJKP/IJKQ/.BB."),
    Classic("Yi Lu Shun Feng", "一路顺风", "一路順風", "HAAN/HAAO/IBBJ/IPKJ/.QK."),
    Classic("Wei Er Bu Jian", "围而不歼", "圍而不殲", "HAAN/HAAO/IBBP/IJKQ/.JK."),
    Classic("Jie Zu Xian Deng", "捷足先登", "捷足先登", "NAAO/PAAQ/.BB./HIJK/HIJK"),
    Classic("Cha Chi Nan Fei", "插翅难飞", "插翅難飛", "HAAN/HAAO/BBPQ/ICCJ/I..J"),
    Classic("Shui Xie Bu Tong", "水泄不通", "水洩不通", "HAAN/HAAO/BBCC/DDEE/P..Q"),
    Classic("Feng Hui Lu Zhuan", "峰回路转", "峰迴路轉", "NOPH/AAIH/AAIJ/.BBJ/.QCC"),
)


def classic_named(name: str) -> Classic | None:
    """Look a name up, whatever its case, spaces, hyphens and tone marks.

    >>> classic_named("héng-dāo lìmǎ").simplified
    '横刀立马'
    """
    key = _plain(name)
    return next((each for each in CLASSICS if key in (_plain(each.pinyin), each.simplified, each.traditional)), None)


def nearest_name(name: str) -> str | None:
    from difflib import get_close_matches

    names = {_plain(spelling): spelling for each in CLASSICS for spelling in each[:3]}
    return next((names[match] for match in get_close_matches(_plain(name), names, 1, 0.7)), None)


def _plain(name: str) -> str:
    from unicodedata import normalize

    return "".join(filter(str.isalnum, normalize("NFKD", name).casefold()))
