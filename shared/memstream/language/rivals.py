"""Names of things that stand in for one another, so that "I switched to a Pixel" can find the iPhone."""

_SORTS = {
    "phone": "iphone:아이폰 galaxy:갤럭시 pixel:픽셀 android:안드로이드 oneplus xiaomi:샤오미",
    "computer": "macbook:맥북 thinkpad:씽크패드 chromebook:크롬북 imac:아이맥",
    "system": "windows:윈도우 linux:리눅스 macos mac:맥 ubuntu:우분투 fedora debian arch nixos",
    "browser": "chrome:크롬 firefox:파이어폭스 safari:사파리 brave",
    "editor": "vim:빔 neovim emacs vscode intellij:인텔리제이 pycharm:파이참 sublime eclipse:이클립스",
    "programming language": """python:파이썬 java:자바 kotlin:코틀린 rust:러스트 golang javascript:자바스크립트
        typescript:타입스크립트 swift:스위프트 ruby:루비 php scala elixir c++ c#""",
    "framework": "react:리액트 vue angular svelte django:장고 flask fastapi rails",
    "database": "postgres postgresql mysql mongodb sqlite mariadb dynamodb",
    "cloud": "aws gcp azure heroku kubernetes",
    "notes": "notion:노션 obsidian:옵시디언 evernote:에버노트 onenote logseq",
    "music service": "spotify:스포티파이 tidal deezer",
    "hot drink": "coffee:커피 tea decaf:디카페인 matcha:말차 espresso:에스프레소 latte:라떼 americano:아메리카노",
}
_ENTRIES = [(sort, *entry.partition(":")[::2]) for sort, entries in _SORTS.items() for entry in entries.split()]

SORT_OF = {name: sort for sort, name, _ in _ENTRIES}
LATIN_NAMES = {hangul: name for _, name, hangul in _ENTRIES if hangul}
