//! Connects a leader to the root, from a thread of its own because looking up a name can block.

use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::failed;
use super::rendezvous::PURPOSE;
use crate::Result;
use crate::base::error::Cause;
use crate::control::connection::{Connection, Socket};
use crate::net::Secret;
use crate::net::handshake::{Handshake, Refusal, Role};

/// For one address, so that one which swallows packets leaves time for the next.
const CONNECT_TIME: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);
/// A root that is busy with strangers hangs up just as one with another secret does.
const MOST_REFUSALS: u32 = 4;

#[derive(Default)]
struct State {
    outcome: Option<Result<Connection>>,
    last_error: Option<Refusal>,
}

/// The attempts end once their thread holds the only reference.
pub(super) struct Connector {
    state: Mutex<State>,
    host: String,
    port: u16,
    secret: Secret,
    deadline: Instant,
    /// Whether the root may not be listening yet.
    patient: bool,
}

impl Connector {
    pub fn start(
        host: String,
        port: u16,
        secret: Secret,
        deadline: Instant,
        patient: bool,
    ) -> Result<Arc<Self>> {
        let connector =
            Arc::new(Self { state: Mutex::default(), host, port, secret, deadline, patient });
        let shared = connector.clone();
        crate::spawn("connect", move || shared.run())?;
        Ok(connector)
    }

    pub fn target(&self) -> String {
        format!("{} port {}", self.host, self.port)
    }

    pub fn outcome(&self) -> Option<Result<Connection>> {
        self.state.lock().outcome.take()
    }

    pub fn last_error(&self) -> Cause {
        self.state.lock().last_error.take().map_or_else(|| "no answer".into(), Cause::from)
    }

    fn run(self: Arc<Self>) {
        let (state, target) = (&self.state, self.target());
        let (mut pause, mut refusals) = (Duration::from_millis(5), 0);
        while Arc::strong_count(&self) > 1 {
            let why = match self.attempt() {
                Ok(connection) => return state.lock().outcome = Some(Ok(connection)),
                Err(why) => why,
            };
            refusals += u32::from(match &why {
                Refusal::Io(error) => {
                    !self.patient && error.kind() == std::io::ErrorKind::ConnectionRefused
                }
                Refusal::Closed | Refusal::TimedOut => false,
                Refusal::Stranger | Refusal::Version(_) | Refusal::WrongSecret => true,
            });
            if refusals == MOST_REFUSALS {
                let hint = match why {
                    Refusal::WrongSecret => "is SYMHEAP_SECRET the same on every PE?",
                    Refusal::Io(_) => {
                        "has it gone, or must SYMHEAP_INTERFACE name another network?"
                    }
                    _ => "SYMHEAP_PORT chooses another port",
                };
                let message =
                    format!("the job's root at {target} cannot be joined: {why} ({hint})");
                return state.lock().outcome = Some(Err(failed(message).with_source(why)));
            }
            state.lock().last_error = Some(why);
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    fn attempt(&self) -> Result<Connection, Refusal> {
        let mut stream = Err(std::io::ErrorKind::AddrNotAvailable.into());
        for address in (self.host.as_str(), self.port).to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIME));
        }
        let mut socket = Socket(stream?.into());
        Handshake::new(Role::Caller, &self.secret, PURPOSE)?
            .complete(&mut socket, self.deadline)?;
        Ok(Connection::new(socket))
    }
}
