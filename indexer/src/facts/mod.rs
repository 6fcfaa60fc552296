//! What is known of one file from its path and text alone.

#[derive(Debug, Default, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct FileFacts {
    pub problem: String,
}

impl FileFacts {
    pub fn to_bytes(&self) -> Vec<u8> {
        self.problem.clone().into_bytes()
    }

    pub fn from_bytes(bytes: &[u8]) -> anyhow::Result<Self> {
        Ok(Self { problem: std::str::from_utf8(bytes)?.to_owned() })
    }
}
