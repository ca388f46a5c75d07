//! Standard output, buffered.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

/// Where results go. Once the reader has closed the pipe, writes succeed and go nowhere, so that
/// the command ends quietly and its exit status is still its answer.
pub(crate) struct Output(Option<BufWriter<StdoutLock<'static>>>);

impl Output {
    pub(crate) fn new() -> Self {
        Self(Some(BufWriter::with_capacity(1 << 16, io::stdout().lock())))
    }

    fn unless_closed(
        &mut self,
        action: impl FnOnce(&mut BufWriter<StdoutLock<'static>>) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.0.as_mut().map_or(Ok(()), action) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                self.0 = None;
                Ok(())
            }
            result => result,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|out| out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(Write::flush)
    }
}
