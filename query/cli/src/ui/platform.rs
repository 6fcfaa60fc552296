//! Who is at the other end of a loopback connection. Only Linux tells.

#[cfg(target_os = "linux")]
pub(super) use linux::is_own_connection;

pub(super) const TELLS_OWNERS: bool = cfg!(target_os = "linux");

#[cfg(not(target_os = "linux"))]
pub(super) fn is_own_connection(_: crate::serve::Ends) -> bool {
    false
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::File;
    use std::io::{BufRead, BufReader};
    use std::net::{IpAddr, SocketAddr};

    use crate::serve::Ends;

    /// A client may reach an IPv4 address through an IPv6 socket.
    const TABLES: [&str; 2] = ["/proc/net/tcp", "/proc/net/tcp6"];
    /// A table that changes while it is read may skip a row.
    const READINGS: usize = 2;

    pub(crate) fn is_own_connection(ends: Ends) -> bool {
        let tables = TABLES.repeat(READINGS).into_iter().filter_map(|path| File::open(path).ok());
        let mut rows = tables.flat_map(|table| BufReader::new(table).lines().map_while(Result::ok));
        rows.find_map(|row| client_owner(&row, ends)) == Some(rustix::process::geteuid().as_raw())
    }

    /// The user, if the row is that of the client's socket. A closed one has no inode, and reads as
    /// root's.
    fn client_owner(row: &str, ends: Ends) -> Option<u32> {
        let fields: Vec<_> = row.split_whitespace().collect();
        let [_, local, remote, _, _, _, _, user, _, inode, ..] = fields[..] else { return None };
        let is_client = is_address(local, ends.client) && is_address(remote, ends.server);
        user.parse().ok().filter(|_| is_client && inode != "0")
    }

    /// The tables give an address as 32-bit words in the machine's byte order.
    fn is_address(field: &str, address: SocketAddr) -> bool {
        let written = |octets: &[u8]| {
            let words = octets.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word));
            let words: Vec<_> = words.map(|word| format!("{word:08X}")).collect();
            format!("{}:{:04X}", words.concat(), address.port())
        };
        match address.ip() {
            IpAddr::V4(ip) if field.len() < 32 => field == written(&ip.octets()),
            IpAddr::V4(ip) => field == written(&ip.to_ipv6_mapped().octets()),
            IpAddr::V6(ip) => field == written(&ip.octets()),
        }
    }

    #[cfg(target_endian = "little")]
    #[test]
    fn only_the_clients_open_socket_names_its_user() {
        let server = "127.0.0.1:7365".parse().unwrap();
        let ends = Ends { server, client: "127.0.0.1:40000".parse().unwrap() };
        let mapped = "0000000000000000FFFF00000100007F";
        for (addresses, inode, owner) in [
            ("0100007F:9C40 0100007F:1CC5", 9, Some(1001)),
            (&format!("{mapped}:9C40 {mapped}:1CC5"), 9, Some(1001)),
            ("0100007F:1CC5 0100007F:9C40", 9, None),
            ("0200007F:9C40 0100007F:1CC5", 9, None),
            ("0100007F:9C40 0100007F:1CC5", 0, None),
        ] {
            let row = format!(" 3: {addresses} 01 0:0 00:0 0  1001  0 {inode} 1 0");
            assert_eq!(client_owner(&row, ends), owner, "{row}");
        }
    }
}
