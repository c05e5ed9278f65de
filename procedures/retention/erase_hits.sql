-- Dictionaries never keep a forgotten id, so a load has only to search the rows that it added.
CREATE OR REPLACE FUNCTION patternmart.erase_hits(p_loaded tstzrange) RETURNS bigint
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    v_salt CONSTANT bytea := (SELECT salt FROM patternmart.erasure);
    v_from CONSTANT timestamptz := coalesce(lower(p_loaded), '-infinity');
    v_before CONSTANT timestamptz := coalesce(upper(p_loaded), 'infinity');
    v_clients bigint[];
    v_queries bigint[];
    v_referrers bigint[];
    v_erased bigint;
    v_has_older boolean;
BEGIN
    IF NOT EXISTS (TABLE patternmart.tombstones) THEN
        RETURN 0;
    END IF;
    SELECT array_remove(array_agg(client_id), NULL), array_remove(array_agg(query_id), NULL),
        array_remove(array_agg(referrer_id), NULL)
    INTO v_clients, v_queries, v_referrers
    FROM patternmart.borne_ids(p_loaded IS NOT NULL)
    -- A new rule may name a parameter in which the id has been masked.
    WHERE id = '(forgotten)'
        OR patternmart.salted_digest(v_salt, id) IN (SELECT digest FROM patternmart.tombstones);
    IF p_loaded IS NOT NULL AND v_clients || v_queries <> '{}' THEN
        CALL patternmart.bury_loaded_visits(p_loaded, v_clients, v_queries);
    END IF;

    WITH theirs AS MATERIALIZED (
        SELECT hit.ctid AS place
        FROM patternmart.visit_tombstones AS visit,
            LATERAL (
                SELECT ctid, client_id, query_id FROM patternmart.log_hits
                WHERE occurred_at BETWEEN lower(visit.period) AND upper(visit.period)
                OFFSET 0
            ) AS hit
        WHERE visit.period && tstzrange(v_from, v_before)
            AND patternmart.was_their_hit(visit, v_salt, hit.client_id, hit.query_id)
        UNION ALL
        SELECT ctid FROM patternmart.log_hits
        WHERE occurred_at >= v_from AND occurred_at < v_before
            AND (client_id = ANY (v_clients) OR query_id = ANY (v_queries))
    ),
    erased AS (
        DELETE FROM patternmart.log_hits WHERE ctid = ANY (ARRAY(TABLE theirs))
        RETURNING xmin <> pg_current_xact_id()::xid AS is_older
    )
    SELECT count(*), bool_or(is_older) INTO v_erased, v_has_older FROM erased;

    IF p_loaded IS NULL THEN
        DELETE FROM patternmart.displaced_hits AS hit
        WHERE client_id = ANY (v_clients) OR query_id = ANY (v_queries) OR EXISTS (
            SELECT FROM patternmart.visit_tombstones AS visit
            WHERE visit.period @> hit.occurred_at
                AND patternmart.was_their_hit(visit, v_salt, hit.client_id, hit.query_id));
        UPDATE patternmart.displaced_hits SET referrer_id = 0 WHERE referrer_id = ANY (v_referrers);
    END IF;

    IF v_erased = 0 AND v_clients IS NULL THEN
        RETURN 0;
    END IF;

    -- Others' hits lose only the referrer. An UPDATE would have the next run redo all hits.
    WITH referred AS (
        DELETE FROM patternmart.log_hits
        WHERE occurred_at >= v_from AND occurred_at < v_before AND referrer_id = ANY (v_referrers)
        RETURNING *
    )
    INSERT INTO patternmart.log_hits
    SELECT occurred_at, client_id, request_id, query_id, 0, bytes, import_id, status FROM referred;

    DELETE FROM patternmart.log_clients WHERE client_id = ANY (v_clients);
    DELETE FROM patternmart.log_queries WHERE query_id = ANY (v_queries);
    DELETE FROM patternmart.log_referrers WHERE referrer_id = ANY (v_referrers);
    IF p_loaded IS NOT NULL THEN
        -- The texts of a session's part that an earlier load brought are not among this one's.
        CALL patternmart.drop_unused_log_values(CASE WHEN v_has_older THEN NULL ELSE p_loaded END);
    END IF;
    RETURN v_erased;
END
$$;

COMMENT ON FUNCTION patternmart.erase_hits IS
    'Removes forgotten people''s hits, and the texts that bear their ids. p_loaded is the period '
    'of the load under way, or null for all that is stored.';
