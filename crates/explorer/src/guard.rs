//! Refusing the requests of other sites, which a browser sends to a loopback address too.

use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// The port is not checked, so that one forwarded by SSH works.
const LOOPBACK_HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

/// Passes on the requests of the explorer's own page, and of programs other than browsers.
pub(crate) async fn reject_foreign_requests(request: Request, next: Next) -> Response {
    let mut response = match check_headers(request.headers(), request.uri().path()) {
        Ok(()) => next.run(request).await,
        Err(message) => (StatusCode::FORBIDDEN, message).into_response(),
    };
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // The next server on this port may hold other results.
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

fn check_headers(headers: &HeaderMap, path: &str) -> Result<(), &'static str> {
    let get_header = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = get_header("host").unwrap_or_default();
    let is_loopback = |authority: Authority| {
        LOOPBACK_HOSTS.iter().any(|name| name.eq_ignore_ascii_case(authority.host()))
    };
    if host.contains('@') || !host.parse().is_ok_and(is_loopback) {
        return Err("Host: expected 127.0.0.1, localhost or [::1]");
    }
    if get_header("origin").is_some_and(|it| !it.eq_ignore_ascii_case(&format!("http://{host}"))) {
        return Err("Origin: expected the address of this server");
    }
    // An image request has no Origin. A link to the page itself may be anywhere.
    if path != "/" && matches!(get_header("sec-fetch-site"), Some("cross-site" | "same-site")) {
        return Err("Sec-Fetch-Site: expected same-origin or none");
    }
    Ok(())
}
