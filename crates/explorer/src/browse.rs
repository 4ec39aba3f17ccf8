//! The requests of `assets/server-source.js`: listings, points, entries and cached pictures.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use rulespace_render::atlas::{encode_clip, encode_clip_thumbnail};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::Result;
use crate::collection::{Collection, Query};
use crate::packet::{encode_header, encode_points};

const MAX_BODY_BYTES: usize = 256 << 10;
const MAX_PAGE_LENGTH: usize = 500;
const PICTURE_CACHE_BYTES: u64 = 32 << 20;
/// A query of a large table takes some tens of megabytes, which its thread's allocator keeps.
const QUERY_THREAD_COUNT: usize = 1;
/// One for the details of the open entry, and one for its animation.
const VIEW_THREAD_COUNT: usize = 2;

type Reply = Result<Response, (StatusCode, String)>;

struct Browser {
    collections: Vec<(String, Arc<dyn Collection>)>,
    query_pool: ThreadPool,
    thumbnail_pool: ThreadPool,
    /// The open entry does not wait for the thumbnails behind it.
    view_pool: ThreadPool,
    pictures: Cache<(String, usize, Picture), Bytes, LengthWeighter>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Picture {
    Thumbnail,
    Clip,
}

#[derive(Clone)]
struct LengthWeighter;

impl<K> Weighter<K, Bytes> for LengthWeighter {
    fn weight(&self, _: &K, bytes: &Bytes) -> u64 {
        bytes.len().max(256) as u64
    }
}

#[derive(Deserialize)]
struct PageRequest {
    query: Query,
    offset: usize,
    limit: usize,
}

#[derive(Deserialize)]
struct PointsRequest {
    query: Query,
    axes: [usize; 2],
}

#[derive(Deserialize)]
struct FindRequest {
    text: String,
    varied: Vec<String>,
}

pub(crate) fn create_router(
    collections: Vec<(String, Arc<dyn Collection>)>,
    thread_count: usize,
) -> Result<Router, ThreadPoolBuildError> {
    // A task that panics drops its channel, which `run_blocking` reports.
    let create_pool =
        |count| ThreadPoolBuilder::new().num_threads(count).panic_handler(drop).build();
    let browser = Browser {
        collections,
        query_pool: create_pool(QUERY_THREAD_COUNT)?,
        thumbnail_pool: create_pool(thread_count)?,
        view_pool: create_pool(VIEW_THREAD_COUNT)?,
        pictures: Cache::with_weighter(2048, PICTURE_CACHE_BYTES, LengthWeighter),
    };
    Ok(Router::new()
        .route("/collections", get(list_collections))
        .route("/{collection}/page", post(list_page))
        .route("/{collection}/points", post(list_points))
        .route("/{collection}/find", post(find_entry))
        .route("/{collection}/entries/{id}", get(get_entry))
        .route("/{collection}/entries/{id}/details", get(get_details))
        .route("/{collection}/entries/{id}/{picture}", get(get_picture))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(browser.into()))
}

impl Browser {
    /// Runs `work` in `pool`. Its flag is set if the client disconnects.
    async fn run_blocking<T: Send + 'static>(
        &self,
        pool: &ThreadPool,
        (name, id): (&str, Option<usize>),
        work: impl FnOnce(&dyn Collection, &AtomicBool) -> Result<T> + Send + 'static,
    ) -> Result<T, (StatusCode, String)> {
        struct StopOnDrop(Arc<AtomicBool>);
        impl Drop for StopOnDrop {
            fn drop(&mut self) {
                self.0.store(true, Ordering::Relaxed);
            }
        }

        let Some((_, collection)) = self.collections.iter().find(|it| it.0 == name).cloned() else {
            return Err((StatusCode::NOT_FOUND, format!("there is no collection {name:?}")));
        };
        let count = collection.count_entries();
        if let Some(id) = id.filter(|&id| id >= count) {
            return Err((StatusCode::NOT_FOUND, format!("id: expected below {count}, got {id}")));
        }
        let (guard, (sender, receiver)) = (StopOnDrop(Arc::default()), oneshot::channel());
        let stop = Arc::clone(&guard.0);
        pool.spawn(move || {
            if !sender.is_closed() {
                drop(sender.send(work(&*collection, &stop)));
            }
        });
        let result = receiver.await.unwrap_or_else(|_| Err("the task panicked".into()));
        result.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
    }
}

fn format_entry(collection: &dyn Collection, id: usize) -> Result<Value> {
    let mut entry = json!(collection.get_summary(id)?);
    entry["id"] = id.into();
    Ok(entry)
}

async fn list_collections(State(browser): State<Arc<Browser>>) -> Json<Value> {
    let collections = browser.collections.iter().map(|(name, collection)| {
        json!({
            "name": name,
            "catalog": collection.get_catalog().to_json(),
            "defaultOrder": collection.get_default_order(),
        })
    });
    Json(collections.collect())
}

/// A mistake in the user's condition is an answer, and not a failed request.
async fn list_page(
    State(browser): State<Arc<Browser>>,
    Path(name): Path<String>,
    Json(PageRequest { query, offset, limit }): Json<PageRequest>,
) -> Reply {
    if limit > MAX_PAGE_LENGTH {
        let message = format!("limit: expected at most {MAX_PAGE_LENGTH}, got {limit}");
        return Err((StatusCode::BAD_REQUEST, message));
    }
    let work = move |collection: &dyn Collection, _: &AtomicBool| {
        let (listing, error) = match collection.list_entries(&query, offset.saturating_add(limit)) {
            Ok(listing) => (listing, String::new()),
            Err(error) => (Default::default(), error.to_string()),
        };
        let ids = listing.ids.iter().skip(offset).take(limit);
        let entries: Result<Vec<_>> = ids.map(|&id| format_entry(collection, id)).collect();
        Ok(json!({
            "entries": entries?,
            "total": listing.total,
            "hiddenCount": listing.hidden_count,
            "equivalentIds": listing.equivalent_ids,
            "searchedRule": listing.searched_rule,
            "error": error,
        }))
    };
    let page = browser.run_blocking(&browser.query_pool, (&name, None), work).await?;
    Ok(Json(page).into_response())
}

async fn list_points(
    State(browser): State<Arc<Browser>>,
    Path(name): Path<String>,
    Json(PointsRequest { query, axes }): Json<PointsRequest>,
) -> Reply {
    let work = move |collection: &dyn Collection, _: &AtomicBool| {
        Ok(match collection.list_points(&query, axes) {
            Ok(points) => encode_points(&points),
            Err(error) => encode_header(&json!({ "count": 0, "error": error.to_string() })),
        })
    };
    Ok(browser.run_blocking(&browser.query_pool, (&name, None), work).await?.into_response())
}

async fn find_entry(
    State(browser): State<Arc<Browser>>,
    Path(name): Path<String>,
    Json(FindRequest { text, varied }): Json<FindRequest>,
) -> Reply {
    let work = move |collection: &dyn Collection, _: &AtomicBool| {
        let Some((id, is_equivalent)) = collection.find_entry(&text, &varied) else {
            return Ok(Value::Null);
        };
        Ok(json!({ "entry": format_entry(collection, id)?, "isEquivalent": is_equivalent }))
    };
    let found = browser.run_blocking(&browser.query_pool, (&name, None), work).await?;
    Ok(Json(found).into_response())
}

async fn get_entry(
    State(browser): State<Arc<Browser>>,
    Path((name, id)): Path<(String, usize)>,
) -> Reply {
    let work = move |collection: &dyn Collection, _: &AtomicBool| format_entry(collection, id);
    let entry = browser.run_blocking(&browser.query_pool, (&name, Some(id)), work).await?;
    Ok(Json(entry).into_response())
}

async fn get_details(
    State(browser): State<Arc<Browser>>,
    Path((name, id)): Path<(String, usize)>,
) -> Reply {
    let work = move |collection: &dyn Collection, stop: &AtomicBool| {
        Ok(json!(collection.create_view(id, stop)?))
    };
    let details = browser.run_blocking(&browser.view_pool, (&name, Some(id)), work).await?;
    Ok(Json(details).into_response())
}

/// An entry with nothing to show gives 204 No Content.
async fn get_picture(
    State(browser): State<Arc<Browser>>,
    Path(key): Path<(String, usize, Picture)>,
) -> Reply {
    let (name, id, picture) = key.clone();
    let (pool, media_type) = match picture {
        Picture::Thumbnail => (&browser.thumbnail_pool, "image/png"),
        Picture::Clip => (&browser.view_pool, "application/json"),
    };
    let work = move |collection: &dyn Collection, stop: &AtomicBool| {
        let Some(scenes) = collection.record_clip(id, stop) else { return Ok(Bytes::new()) };
        Ok(Bytes::from(match picture {
            Picture::Thumbnail => encode_clip_thumbnail(&scenes, collection.get_catalog().palette)?,
            Picture::Clip => encode_clip(&scenes)?.to_string().into_bytes(),
        }))
    };
    let simulation = browser.run_blocking(pool, (&name, Some(id)), work);
    let bytes = browser.pictures.get_or_insert_async(&key, simulation).await?;
    Ok(match bytes.is_empty() {
        true => StatusCode::NO_CONTENT.into_response(),
        false => ([(CONTENT_TYPE, media_type)], bytes).into_response(),
    })
}
