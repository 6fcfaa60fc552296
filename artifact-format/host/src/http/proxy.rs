//! Which proxy the environment names for an address, by curl's rules, which are git's too.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use url::{Host, Url};

use super::Failure;

/// In order of precedence.
const FOR_HTTP: [&str; 4] = ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];
const FOR_HTTPS: [&str; 4] = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
const EXCEPTIONS: [&str; 2] = ["no_proxy", "NO_PROXY"];
/// curl's, for every kind of proxy but `https://`.
const DEFAULT_PORT: u16 = 1080;

/// A value that names no proxy is an error, since the request must not go around it.
pub(super) fn for_url(
    url: &Url,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, Failure> {
    let first_set = |names: &[&'static str]| {
        names.iter().find_map(|&name| {
            variable(name).filter(|value| !value.trim().is_empty()).map(|value| (name, value))
        })
    };
    let names = if url.scheme() == "https" { FOR_HTTPS } else { FOR_HTTP };
    let Some((name, address)) = first_set(&names) else { return Ok(None) };
    if first_set(&EXCEPTIONS).is_some_and(|(_, list)| is_exempt(url, &list)) {
        return Ok(None);
    }
    // The value may hold a password.
    let malformed = || {
        Failure::new(format!(
            "{name} names no proxy; write it as http://HOST:PORT or socks5://HOST:PORT"
        ))
    };
    parse(address.trim()).map(Some).ok_or_else(malformed)
}

fn parse(address: &str) -> Option<Proxy> {
    let (scheme, rest) = address.split_once("://").unwrap_or(("http", address));
    let scheme = scheme.to_ascii_lowercase();
    // Under a scheme that it knows, `Url` forgets a port that is that scheme's default.
    let mut url = Url::parse(&format!("proxy://{rest}")).ok()?;
    if url.port().is_none() && scheme != "https" {
        url.set_port(Some(DEFAULT_PORT)).ok()?;
    }
    Proxy::new(&format!("{scheme}://{}", url.authority())).ok()
}

fn is_exempt(url: &Url, list: &str) -> bool {
    let covers = |entry: &str| match url.host() {
        _ if entry == "*" => true,
        Some(Host::Ipv4(address)) => covers_address(entry, address.into()),
        Some(Host::Ipv6(address)) => covers_address(entry, address.into()),
        Some(Host::Domain(name)) => covers_name(entry, name),
        None => false,
    };
    list.split([',', ' ', '\t']).filter(|entry| !entry.is_empty()).any(covers)
}

fn covers_address(entry: &str, address: IpAddr) -> bool {
    entry.trim_matches(['[', ']']).parse() == Ok(address)
        || entry.parse::<IpNet>().is_ok_and(|range| range.contains(&address))
}

/// An entry stands for a domain and all below it.
fn covers_name(entry: &str, name: &str) -> bool {
    let domain = entry.trim_start_matches("*.").trim_matches('.').to_ascii_lowercase();
    let below = name.trim_end_matches('.').strip_suffix(&domain);
    below.is_some_and(|below| below.is_empty() || below.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> Result<String, Failure> {
        let variable = |name: &str| {
            variables.iter().find(|(set, _)| *set == name).map(|(_, value)| (*value).to_owned())
        };
        let proxy = for_url(&url.parse().unwrap(), &variable)?;
        Ok(proxy.map(|proxy| format!("{}:{}", proxy.host(), proxy.port())).unwrap_or_default())
    }

    #[test]
    fn the_scheme_chooses_the_variable() {
        for (url, variables, expected) in [
            ("http://a.test", &[("https_proxy", "p:1")][..], ""),
            ("https://a.test", &[("http_proxy", "p:1")], ""),
            ("http://a.test", &[("all_proxy", "socks5://q:2"), ("http_proxy", "p:1")], "p:1"),
            ("https://a.test", &[("HTTPS_PROXY", "q:2"), ("https_proxy", "p:1")], "p:1"),
            ("https://a.test", &[("https_proxy", ""), ("ALL_PROXY", "socks5h://q")], "q:1080"),
            ("https://a.test", &[("https_proxy", "http://me:p%40ss@p:80/")], "p:80"),
            ("https://a.test", &[("https_proxy", "p")], "p:1080"),
            ("https://a.test", &[("https_proxy", "HTTPS://p")], "p:443"),
        ] {
            assert_eq!(chosen(url, variables).unwrap(), expected, "{url} {variables:?}");
        }
    }

    #[test]
    fn exceptions_are_domains_addresses_and_ranges() {
        for (host, list, is_direct) in [
            ("cdn.team.test", "localhost, Team.test", true),
            ("team.test.", ".team.test", true),
            ("steam.test", "team.test", false),
            ("team.test", "*", true),
            ("team.test", ",.", false),
            ("10.1.2.3", "a.test 10.0.0.0/8", true),
            ("11.1.2.3", "10.0.0.0/8,1.2.3", false),
            ("[::1]:80", "::1", true),
            ("[fd00::5]", "fd00::/8", true),
        ] {
            let proxy =
                chosen(&format!("http://{host}"), &[("all_proxy", "p"), ("NO_PROXY", list)]);
            assert_eq!(proxy.unwrap().is_empty(), is_direct, "{host} {list}");
        }
    }

    #[test]
    fn a_malformed_proxy_is_named_and_not_quoted() {
        let error = chosen("http://a.test", &[("http_proxy", "ftp://me:hidden@p")]).unwrap_err();
        let error = error.to_string();
        assert!(error.starts_with("http_proxy names no proxy") && !error.contains("hidden"));
    }
}
