//! Tables of words that say less, or more, than their spelling does.

use almanac_format::terms;

/// "Fix" and "add" say what to do with the code, not which code.
pub(super) fn is_edit_verb(word: &str) -> bool {
    const STEMS: &[&str] = &[
        "add", "allow", "avoid", "chang", "correct", "fix", "improv", "remov", "replac", "updat",
        "write",
    ];
    STEMS.contains(&terms::stem(word).as_str())
}

/// Whether reports on any project and any subject have this stem. Most are rare in code, where they
/// would pass for telling words.
pub(super) fn is_usual_in_reports(stem: &str) -> bool {
    const STEMS: &str = "0 1 2 3 abov actual add after all allow alreadi am attribut back base becaus \
        befor behavior behaviour below both bug call cannot case caus chang check class code contain \
        correct creat current data default differ doesn don error even exampl expect fail fals file \
        first fix follow foo found function get happen here howev implement import incorrect instead \
        issu just last like line list make may method miss modul more most name need new no none not \
        now object one onli other output pass peopl print problem provid py python rais rather reason \
        recent relat report reproduc result return run same see seem set sinc some someth start still \
        str string such sure test thank think traceback tri true two type up updat use user valu \
        version want way while without work wrong";
    STEMS.split(' ').any(|it| it == stem)
}

/// The halves of a word that prose writes as one or as two.
pub(super) fn halves(word: &str) -> Option<[&'static str; 2]> {
    const COMPOUNDS: &[[&str; 2]] = &[
        ["back", "end"],
        ["change", "log"],
        ["code", "base"],
        ["data", "set"],
        ["file", "name"],
        ["file", "system"],
        ["front", "end"],
        ["health", "check"],
        ["host", "name"],
        ["life", "cycle"],
        ["quick", "start"],
        ["time", "zone"],
        ["user", "name"],
        ["web", "server"],
        ["web", "site"],
        ["white", "space"],
    ];
    COMPOUNDS.iter().copied().find(|[first, second]| word.strip_prefix(first) == Some(second))
}
