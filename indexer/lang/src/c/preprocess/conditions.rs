//! Whether the condition of an `#if` holds in the build that answers are about: for Linux, with
//! GCC or Clang.

use super::tokens::{Kind, Token};
use crate::word_set::WordSet;

static DEFINED: WordSet = WordSet::new(
    "__linux__ __linux linux __gnu_linux__ __unix__ __unix __GNUC__ __STDC__ __GLIBC__ __ELF__",
);
static UNDEFINED: WordSet = WordSet::new(
    "_WIN32 _WIN64 WIN32 WIN64 __WIN32__ _WINDOWS WINDOWS _WIN32_WCE _MSC_VER __MINGW32__ \
     __MINGW64__ __CYGWIN__ __MSYS__ __BORLANDC__ __WATCOMC__ MSDOS __MSDOS__ __DJGPP__ __OS2__ \
     __APPLE__ __MACH__ __FreeBSD__ __FreeBSD_kernel__ __NetBSD__ __OpenBSD__ __DragonFly__ __sun \
     __sun__ __SVR4 _AIX __hpux __MVS__ __PASE__ __OS400__ __HAIKU__ __QNX__ __QNXNTO__ __GNU__ \
     __VMS VMS __ANDROID__ __EMSCRIPTEN__ __wasi__ __Fuchsia__ __vxworks __TANDEM",
);
/// Longer conditions are generated; the limit also bounds the recursion.
const MAX_TOKENS: usize = 200;

/// `None` if it depends on the build's options.
pub fn holds(condition: &[Token]) -> Option<bool> {
    if condition.len() > MAX_TOKENS {
        return None;
    }
    // The first has the lower precedence. One operand of that value decides.
    for (operator, deciding) in [("||", true), ("&&", false)] {
        if let Some(at) = outside_brackets(condition, operator) {
            let operands = [holds(&condition[..at]), holds(&condition[at + 1..])];
            let is_decided = operands.contains(&Some(deciding));
            return if is_decided { Some(deciding) } else { operands[0].and(operands[1]) };
        }
    }
    let is_compared = |operator| outside_brackets(condition, operator).is_some();
    match condition {
        [first, ..] if is_compared(">") || is_compared(">=") => {
            UNDEFINED.contains(first.text).then_some(false)
        }
        _ if ["<", "<=", "==", "!="].into_iter().any(is_compared) => None,
        [first, rest @ ..] if first.text == "!" => holds(rest).map(|holds| !holds),
        [first, rest @ ..] if first.text == "defined" => holds(rest),
        [first, inner @ .., last] if (first.text, last.text) == ("(", ")") => holds(inner),
        [only] if only.kind == Kind::Number => Some(only.text != "0"),
        [only] if DEFINED.contains(only.text) => Some(true),
        [only] if UNDEFINED.contains(only.text) => Some(false),
        _ => None,
    }
}

fn outside_brackets(tokens: &[Token], mark: &str) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth == 0 && token.text == mark
    })
}
