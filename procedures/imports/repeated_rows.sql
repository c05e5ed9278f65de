CREATE OR REPLACE FUNCTION patternmart.repeated_rows(
    p_import patternmart.imports, p_actors text[], p_times timestamptz[]
) RETURNS TABLE (place bigint, occurred_at timestamptz, earlier_file integer)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
SET jit = off SET enable_nestloop = off AS $$
    WITH found AS (
        SELECT kept.*, import.first_import_id AS file_id, probe.place,
               patternmart.event_key(kept.action) AS action_key, details,
               -- One stored row stands for one of a file's identical lines, not for all of them.
               row_number() OVER (
                   PARTITION BY import.first_import_id, actor, occurred_at, level, action, details
               ) AS copy
        FROM patternmart.loaded_rows_at(p_import.kind, p_actors, p_times) AS kept
        JOIN (
            SELECT actor, occurred_at, min(place) AS place
            FROM unnest(p_actors, p_times) WITH ORDINALITY AS given (actor, occurred_at, place)
            GROUP BY actor, occurred_at
        ) AS probe USING (actor, occurred_at)
        JOIN patternmart.imports AS import USING (import_id),
        patternmart.comparable_properties(kept.properties) AS details
    ),
    own AS (
        SELECT *, row_number() OVER (ORDER BY place, action_key, details, copy) AS number,
               row_number() OVER (PARTITION BY place ORDER BY action_key, details, copy) AS of_probe
        FROM found
        WHERE import_id = p_import.import_id
    )
    SELECT row_number() OVER (ORDER BY own.number), own.occurred_at, max(other.file_id)
    FROM own
    LEFT JOIN found AS other
        ON (other.place, other.level, other.action_key, other.copy)
            = (own.place, own.level, own.action_key, own.copy)
        AND other.file_id <> p_import.first_import_id
        -- Two ids either differ, or make the rows count once.
        AND (other.event_id IS NULL OR own.event_id IS NULL)
        -- An export may have gained or lost a column.
        AND (other.details @> own.details OR other.details <@ own.details)
    -- Keeps the join linear where one audience has any number of rows at one time.
    WHERE own.of_probe <= 20
    GROUP BY own.number, own.occurred_at
$$;

COMMENT ON FUNCTION patternmart.repeated_rows IS
    'An import''s rows of these actors and times, in that order, each with the first import of '
    'another file that has it too, or null.';
