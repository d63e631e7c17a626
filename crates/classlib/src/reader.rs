//! A bounds-checked cursor over bytes, and the matching big-endian writers.

use crate::Malformed;

pub(crate) type Result<T> = std::result::Result<T, Malformed>;

pub(crate) struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    pub fn at(bytes: &'a [u8], offset: usize) -> Result<Self> {
        let mut reader = Self::new(bytes);
        reader.take(offset)?;
        Ok(reader)
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest
            .split_off(..count)
            .ok_or_else(|| Malformed::new("the data ends too early"))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    pub fn u16_le(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32_le(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// Bytes that follow their own 32-bit length.
    pub fn block(&mut self) -> Result<&'a [u8]> {
        let length = u32::from_be_bytes(self.array()?);
        self.take(length as usize)
    }

    /// Items that follow their own 16-bit count. The count is not trusted with an allocation.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.u16()?).map(|_| item(self)).collect()
    }

    pub fn finish(self) -> Result<()> {
        match self.rest.len() {
            0 => Ok(()),
            extra => Err(Malformed(format!(
                "{extra} bytes follow the end of the data"
            ))),
        }
    }
}

pub(crate) fn put_u16(out: &mut Vec<u8>, value: u16) {
    out.extend(value.to_be_bytes());
}

pub(crate) fn put_u16s(out: &mut Vec<u8>, values: &[u16]) {
    values.iter().for_each(|&value| put_u16(out, value));
}

/// A list whose items are `N` numbers each.
pub(crate) fn put_rows<const N: usize>(
    out: &mut Vec<u8>,
    rows: impl ExactSizeIterator<Item = [u16; N]>,
) -> Result<()> {
    put_u16(out, narrow(rows.len())?);
    rows.for_each(|row| put_u16s(out, &row));
    Ok(())
}

pub(crate) fn narrow(value: usize) -> Result<u16> {
    u16::try_from(value)
        .map_err(|_| Malformed(format!("{value} is past a class file's limit of 65535")))
}

pub(crate) fn put_block(out: &mut Vec<u8>, bytes: &[u8]) -> Result<()> {
    let length =
        u32::try_from(bytes.len()).map_err(|_| Malformed::new("an attribute is too long"))?;
    out.extend(length.to_be_bytes());
    out.extend(bytes);
    Ok(())
}

pub(crate) fn put_list<T>(
    out: &mut Vec<u8>,
    items: &[T],
    mut put: impl FnMut(&mut Vec<u8>, &T) -> Result<()>,
) -> Result<()> {
    put_u16(out, narrow(items.len())?);
    items.iter().try_for_each(|item| put(out, item))
}
