//! `impact` along uses that are no calls.

use almanac_tests::{Repo, assert_contains, assert_text, column};

fn affected(repo: &Repo, symbol: &str) -> Vec<String> {
    let answer = repo.json(&["impact", symbol, "--depth", "4"]);
    let ids = [column(&answer["affected"], "id"), column(&answer["possible"], "id")].concat();
    ids.iter().map(|id| id.rsplit("::").next().unwrap().to_owned()).collect()
}

#[test]
fn fields_properties_constants_and_callbacks_lead_on() {
    let repo = Repo::indexed(
        "
        --- stock.py
        RATE = 3
        class Crate:
            def __init__(self):
                self.depth = 1
            @property
            def volume(self):
                return self.depth * RATE
        def measure(crate: Crate):
            return crate.volume
        def measure_all(crates):
            return map(measure, crates)
        ",
    );
    for symbol in ["RATE", "Crate.depth"] {
        let mut found = affected(&repo, symbol);
        found.retain(|name| name != "Crate.__init__");
        assert_eq!(found, ["Crate.volume", "measure", "measure_all"], "{symbol}");
    }
}

#[test]
fn enum_members_props_and_components_lead_on() {
    let repo = Repo::indexed(
        "
        --- Cargo.toml
        [package]
        name = 'dial'
        --- src/lib.rs
        pub enum Dial { Off, On }
        pub fn is_on(dial: Dial) -> bool { matches!(dial, Dial::On) }
        pub fn off() -> Dial { Dial::Off }
        --- Chip.tsx
        import { memo } from 'react';
        export interface ChipProps { round?: boolean }
        export const Chip = memo(({ round }: ChipProps) => <i hidden={round} />);
        --- Bar.tsx
        import { Chip } from './Chip';
        export function Bar() { return <Chip round />; }
        export function Page() { return <Bar />; }
        ",
    );
    assert_eq!(affected(&repo, "Dial::On"), ["is_on"]);
    assert_eq!(affected(&repo, "ChipProps.round"), ["Bar", "Chip", "Page"]);
}

#[test]
fn a_signature_breaks_every_call_line_its_implementations_and_their_callers() {
    let repo = Repo::indexed(
        "
        --- go.mod
        module example.com/scale
        --- scale.go
        package scale
        type Scale interface {
            Weigh(item string) int
        }
        type Spring struct{}
        func (Spring) Weigh(item string) int { return 1 }
        func Both(scale Scale) int {
            left := scale.Weigh(`a`)
            return left + scale.Weigh(`b`)
        }
        func Quick() int { return Spring{}.Weigh(`c`) }
        ",
    );
    assert_text(
        &repo.text(&["impact", "Scale.Weigh"]),
        "
        scale.go:3 Scale.Weigh: 3 users within 2 hops, none beyond

        Affected (3)
        scale.go
          8 Both (also 9): left := scale.Weigh(`a`)
          6 Spring.Weigh [implements it]: func (Spring) Weigh(item string) int { return 1 }
          11 Quick (hop 2, calls Spring.Weigh)
        ",
    );
    assert_contains(
        &repo.text(&["impact", "Spring.Weigh"]),
        "Must still fit: scale.go:3 Scale.Weigh",
    );
}

#[test]
fn nothing_is_said_to_lie_beyond_only_if_no_guess_does() {
    let repo = Repo::indexed(
        "
        --- a.py
        def pad(): ...
        class Box:
            def seal_shut(self): pad()
        def ship(thing): thing.seal_shut()
        ",
    );
    assert_contains(&repo.text(&["impact", "pad"]), "1 caller within 2 hops, perhaps more");
}

#[test]
fn a_change_to_a_constant_names_its_users_and_their_tests() {
    let repo = Repo::indexed(
        "
        --- limits.py
        LIMIT = 3
        --- send.py
        from limits import LIMIT
        def may_retry(count): return count < LIMIT
        --- test_send.py
        from send import may_retry
        def test_retry(): assert may_retry(0)
        ",
    );
    let answer = repo.edit("limits.py", "3", "4").json(&["change-risk"]);
    assert_eq!(column(&answer["callers"], "id"), ["send.py::may_retry"]);
    assert_eq!(column(&answer["tests"], "id"), ["test_send.py::test_retry"]);
}

#[test]
fn what_has_no_user_is_said_to_be_named_in_a_string() {
    let repo = Repo::indexed(
        "
        --- a.py
        def on_start(): ...
        # Comments about on_start use nothing.
        HOOKS = ['on_start']
        ",
    );
    assert_contains(&repo.text(&["impact", "on_start"]), "May be used by name at a.py:3; refs");
}
