//! What the WebAssembly module exports. JavaScript asks for room, writes a request there, has it
//! carried out, and reads the reply from the same buffer.

use std::cell::RefCell;

use thorp::web::Engine;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Makes the buffer this long, and gives its address. What it held stays.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with its reply, and gives the reply's length.
#[unsafe(no_mangle)]
pub extern "C" fn call() -> usize {
    let request = BUFFER.take();
    let reply = ENGINE.with_borrow_mut(|engine| engine.call(&request));
    let length = reply.len();
    BUFFER.set(reply.into_bytes());
    length
}
