//! The front end, which the atlas and the explorer share.

/// Lists files of the calling crate's `assets` directory, each as its name and its text.
#[macro_export]
macro_rules! include_assets {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $name)))),*]
    };
}

/// The JavaScript modules, which are imported as `#atlas/NAME`.
pub const MODULES: &[(&str, &str)] = include_assets! {
    "address.js" "browser.js" "camera.js" "card.js" "clip.js" "controls.js" "diagrams.js" "dom.js"
    "format.js" "grid.js" "header.js" "listing.js" "load-data.js" "main.js" "markers.js" "paint.js"
    "player.js" "plot.js" "query.js" "rule-details.js" "rule-view.js" "scale.js" "search.js"
    "splat.js" "static-source.js" "thumbnails.js" "viewport.js"
};

/// The style sheets, which the page links as `assets/NAME`.
pub const STYLE_SHEETS: &[(&str, &str)] = include_assets! { "page.css" "browse.css" "rule.css" };

/// Returns the page, with the markup `head` at the end of its head and `body` at the start of its
/// body. Neither may hold any of the user's text.
pub fn format_page(head: &str, body: &str) -> String {
    let page = include_str!("../../assets/index.html");
    page.replacen("</head>", &format!("{head}</head>"), 1).replacen(
        "<body>\n",
        &format!("<body>\n{body}"),
        1,
    )
}
