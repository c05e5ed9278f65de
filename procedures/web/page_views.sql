CREATE OR REPLACE FUNCTION patternmart.page_views(p_clicks patternmart.click[])
RETURNS TABLE (
    click_number bigint, occurred_at timestamptz, path text, time_spent interval, query_id bigint,
    customer_id text
)
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 4 AS $$
    SELECT row_number() OVER in_order, click.occurred_at, click.path,
        lead(click.occurred_at) OVER in_order - click.occurred_at, click.query_id,
        click.customer_id
    FROM unnest(p_clicks) WITH ORDINALITY AS click
    WHERE click.kind = 'page'
    WINDOW in_order AS (ORDER BY click.ordinality)
$$;

COMMENT ON FUNCTION patternmart.page_views IS
    'The page views among a visit''s clicks, each with the time until the next.';
