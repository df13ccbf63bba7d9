//! Makes the ABI's table of host functions from their bodies.

use crate::abi::Host;

/// What answers a component's questions during a call. [`host_functions!`] implements it.
///
/// # Safety
/// Each function of the table takes a `&mut Self` as its session.
pub(crate) unsafe trait HostFunctions<Table = Host> {
    fn table() -> &'static Table;
}

/// Implements [`HostFunctions`], given a body for each function that a table such as [`Host`] declares. A body's first
/// argument is the session.
///
/// A panic, such as one in a user's own `Space`, goes to the session's `report_panic`, and the function
/// gives a default answer.
macro_rules! host_functions {
    (
        $table:ident for $session:ty;
        $(fn $name:ident($this:pat $(, $argument:ident: $type:ty)*) $(-> $answer:ty)? $body:block)*
    ) => {
        // SAFETY: each function casts its session back to this type.
        unsafe impl $crate::plugin::HostFunctions<$table> for $session {
            fn table() -> &'static $table {
                $(unsafe extern "C" fn $name(session: *mut std::ffi::c_void $(, $argument: $type)*) $(-> $answer)? {
                    // SAFETY: the call made the session from a `&mut` that it leaves alone meanwhile.
                    let session = unsafe { &mut *session.cast::<$session>() };
                    let answer = $crate::guest::guarded(
                        #[inline(always)]
                        || {
                            let $this = &mut *session;
                            $body
                        },
                    );
                    answer.unwrap_or_else(|(_, message)| {
                        session.report_panic(&message);
                        Default::default()
                    })
                })*

                &const { $table { size: size_of::<$table>(), $($name),* } }
            }
        }
    };
}

pub(crate) use host_functions;

/// Writes an answer that borrows from the host's buffers. `T` and `U` differ only in their lifetimes.
///
/// # Safety
/// `out` is room for the answer, and those buffers stay as they are until the same function is asked again.
#[inline]
pub(crate) unsafe fn lend<T, U>(answer: T, out: *mut U) {
    const { assert!(size_of::<T>() == size_of::<U>()) };
    // SAFETY: by the caller's promise. By the ABI, a component stops using the answer when it asks again.
    unsafe { out.cast::<T>().write(answer) }
}
