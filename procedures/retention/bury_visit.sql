CREATE OR REPLACE PROCEDURE patternmart.bury_visit(p_visit patternmart.visits, p_id text)
LANGUAGE sql AS $$
    INSERT INTO patternmart.visit_tombstones
    SELECT patternmart.salted_digest(erasure.salt, click.client_id::text),
        patternmart.salted_digest(erasure.salt, p_visit.visitor_id),
        -- A page's assets follow it, and may name it as their referrer.
        tstzrange(min(occurred_at), max(occurred_at) + interval '1 minute', '[]')
    FROM patternmart.erasure, unnest(p_visit.clicks) AS click
    WHERE p_id IN (p_visit.visitor_id, coalesce(click.customer_id, p_visit.customer_id))
    GROUP BY 1, 2
    EXCEPT
    TABLE patternmart.visit_tombstones
$$;

COMMENT ON PROCEDURE patternmart.bury_visit IS
    'Records which hits of a visit were an id''s, whether or not they bear it.';
