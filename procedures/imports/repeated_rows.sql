CREATE OR REPLACE FUNCTION patternmart.repeated_rows(
    p_import patternmart.imports, p_actors text[], p_times timestamptz[]
) RETURNS TABLE (
    place bigint, occurred_at timestamptz, copies bigint, repeats bigint, earlier_file integer
)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
SET jit = off SET enable_nestloop = off AS $$
    WITH found AS (
        SELECT import_id, import.first_import_id AS file_id, probe.place, occurred_at, level,
               patternmart.event_key(kept.action) AS action_key, details,
               kept.event_id IS NOT NULL AS has_id, count(*) AS copies
        FROM patternmart.loaded_rows_at(p_import.kind, p_actors, p_times) AS kept
        JOIN (
            SELECT actor, occurred_at, min(place) AS place
            FROM unnest(p_actors, p_times) WITH ORDINALITY AS given (actor, occurred_at, place)
            GROUP BY actor, occurred_at
        ) AS probe USING (actor, occurred_at)
        JOIN patternmart.imports AS import USING (import_id),
        patternmart.comparable_properties(kept.properties) AS details
        GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
    ),
    own AS (
        SELECT *, row_number() OVER (PARTITION BY place ORDER BY action_key, details) AS of_probe
        FROM found
        WHERE import_id = p_import.import_id
    )
    -- One stored row stands for one of a file's identical lines, not for all of them.
    SELECT row_number() OVER (ORDER BY own.place, own.of_probe), own.occurred_at, own.copies,
           least(own.copies, coalesce(sum(other.copies), 0))::bigint, max(other.file_id)
    FROM own
    LEFT JOIN found AS other
        ON (other.place, other.level, other.action_key) = (own.place, own.level, own.action_key)
        AND other.file_id <> p_import.first_import_id
        -- Two ids either differ, or make the rows count once.
        AND NOT (other.has_id AND own.has_id)
        -- An export may have gained or lost a column.
        AND (other.details @> own.details OR other.details <@ own.details)
    -- Keeps the join linear where one audience has any number of rows at one time.
    WHERE own.of_probe <= 20
    GROUP BY own.place, own.of_probe, own.occurred_at, own.copies
$$;

COMMENT ON FUNCTION patternmart.repeated_rows IS
    'An import''s distinct rows of these actors and times, in that order: how many copies it has, '
    'how many of those other files have too, and the first import of one such file, or null.';
