-- Call it once the import's rows are stored and counted. The sample gives the audience or client,
-- and the time, of rows from all over the file, in the file's order.
CREATE OR REPLACE PROCEDURE patternmart.refuse_repeats(
    p_import_id integer, p_actors text[], p_times timestamptz[], p_separate boolean
)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    c_end_probes CONSTANT integer := 20;
    c_inner_probes CONSTANT integer := 100;
    -- Identical events are legal, so fewer than this may be chance.
    c_beyond_chance CONSTANT integer := 10;
    v_import patternmart.imports;
    v_taken tstzmultirange;
    v_repeats record;
BEGIN
    UPDATE patternmart.imports
    SET row_times = range_merge(row_times, period * (
        SELECT tstzrange(min(moment), max(moment), '[]') FROM unnest(p_times) AS moment))
    WHERE import_id = p_import_id AND p_times <> '{}'
    RETURNING * INTO v_import;
    IF NOT FOUND OR p_separate THEN
        RETURN;
    END IF;

    -- Loads take turns from here to their commit, so that the second sees the first's rows.
    PERFORM pg_advisory_xact_lock('patternmart.import_rejects'::regclass::oid::integer, 0);
    SELECT range_agg(row_times * v_import.row_times) INTO v_taken
    FROM patternmart.imports
    WHERE kind = v_import.kind AND in_force AND first_import_id <> v_import.first_import_id
        AND row_times && v_import.row_times;
    IF v_taken IS NULL THEN
        RETURN;
    END IF;

    -- What two exports share is a stretch of time, or a stretch of lines in some other order.
    WITH suspect AS (
        SELECT actor, moment, row_number() OVER (ORDER BY line) AS by_line,
               row_number() OVER (ORDER BY moment, line) AS by_time, count(*) OVER () AS places
        FROM unnest(p_actors, p_times) WITH ORDINALITY AS sampled (actor, moment, line)
        WHERE moment <@ v_taken
    ),
    probes AS (
        SELECT array_agg(actor ORDER BY by_line) AS actors,
               array_agg(moment ORDER BY by_line) AS times
        FROM suspect
        WHERE least(by_line, by_time) <= c_end_probes
            OR greatest(by_line, by_time) > places - c_end_probes
            OR by_time % (places / c_inner_probes + 1) = 0
    ),
    -- A burst of identical lines may be cut in two by the end of a file, so it is one witness.
    probed AS (
        SELECT found.*, sum(copies) OVER () AS rows_probed, greatest(
            count(*) FILTER (WHERE repeats = copies)
                OVER (ORDER BY place ROWS c_beyond_chance - 1 PRECEDING),
            count(*) FILTER (WHERE repeats = copies)
                OVER (ORDER BY occurred_at, place ROWS c_beyond_chance - 1 PRECEDING)
        ) AS streak
        FROM probes, patternmart.repeated_rows(v_import, actors, times) AS found
    )
    SELECT count(*) AS witnesses, sum(repeats) AS count,
           max(rows_probed) AS rows_probed, max(streak) AS streak,
           min(occurred_at)::date AS first_day, max(occurred_at)::date AS last_day,
           array_agg(DISTINCT earlier_file) AS files,
           mode() WITHIN GROUP (ORDER BY earlier_file) AS main_file
    INTO v_repeats
    FROM probed
    WHERE earlier_file IS NOT NULL;

    IF v_repeats.streak = c_beyond_chance
        OR v_repeats.witnesses >= c_beyond_chance AND 2 * v_repeats.count > v_repeats.rows_probed
        OR v_repeats.witnesses > 1 AND 2 * v_repeats.count > (
            SELECT least(
                sum(rows_loaded) FILTER (WHERE first_import_id = v_import.first_import_id),
                sum(rows_loaded) FILTER (WHERE first_import_id = ANY (v_repeats.files)))
            FROM patternmart.imports
            WHERE in_force AND first_import_id = ANY (v_import.first_import_id || v_repeats.files))
    THEN
        RAISE 'It repeats rows of import % (%), which would count twice. Some are from % to %.',
            v_repeats.main_file, (patternmart.known_import(v_repeats.main_file)).file_name,
            to_char(v_repeats.first_day, 'YYYY-MM-DD'), to_char(v_repeats.last_day, 'YYYY-MM-DD')
            USING ERRCODE = 'PM116',
                HINT = patternmart.repeats_advice(v_import.first_import_id, v_repeats.main_file);
    END IF;
END
$$;

COMMENT ON PROCEDURE patternmart.refuse_repeats IS
    'Notes which times an import of events or logs spans. PM116 if other files have ten probed '
    'rows in a row, or most of them, or most of the smaller side, if that is more than one row.';
