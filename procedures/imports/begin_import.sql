-- Call lock_known_prefixes first, in the same transaction. For each length that it gave:
--   p_digests      the digest of that many lines of the file;
--   p_cut_digests  the same with the last line cut to open_line_length, if it is longer now.
-- p_line_count is the file's length, or any number past the longest of those.
CREATE OR REPLACE FUNCTION patternmart.begin_import(
    p_kind        text,
    p_file_name   text,
    p_written_at  timestamptz,
    p_opening     bytea[],
    p_digests     bytea[],
    p_cut_digests bytea[],
    p_line_count  bigint,
    p_period      tstzrange,
    p_replace     bigint,
    p_separate    boolean,
    OUT import_id integer,
    OUT is_new    boolean
)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_displaced integer[] := patternmart.imports_to_replace(p_kind, p_replace);
    v_rivals patternmart.imports[] := ARRAY(
        SELECT rival FROM patternmart.imports AS rival
        WHERE rival.kind = p_kind AND rival.head_digest = p_opening[1] AND rival.in_force
            AND rival.import_id <> ALL (v_displaced)
            AND NOT (p_kind IN ('catalog', 'profiles')
                AND patternmart.is_overtaken(rival.first_import_id, p_written_at))
        ORDER BY rival.import_id DESC);
    v_base patternmart.imports :=
        patternmart.continued_import(v_rivals, p_digests, p_cut_digests, p_line_count, p_period);
BEGIN
    -- In the other kinds a later row supersedes an earlier one, so an overlap counts nothing twice.
    IF v_base IS NULL AND p_kind IN ('events', 'logs') AND p_replace IS NULL AND NOT p_separate THEN
        PERFORM patternmart.refuse_overlap(p_kind, p_opening, p_cut_digests);
    END IF;

    IF v_base.import_id IS NOT NULL AND v_base.digest <> ALL (p_digests) THEN
        -- Its last line was caught half written, and happened to be readable.
        v_displaced := v_displaced || v_base.import_id;
    END IF;

    is_new := v_displaced <> '{}' OR v_base.line_count IS DISTINCT FROM p_line_count
        OR NOT p_period <@ (
            SELECT range_agg(rival.period) FROM unnest(v_rivals) AS rival
            WHERE rival.first_import_id = v_base.first_import_id
                AND rival.line_count >= p_line_count);
    IF NOT is_new THEN
        import_id := v_base.import_id;
        RETURN;
    END IF;

    import_id := nextval('patternmart.imports_import_id_seq');
    INSERT INTO patternmart.imports
        (import_id, kind, file_name, written_at, first_import_id, opening, period)
    VALUES (
        import_id, p_kind, p_file_name, p_written_at, coalesce(v_base.first_import_id, import_id),
        p_opening, p_period);
    IF v_displaced <> '{}' THEN
        PERFORM patternmart.displace_imports(p_kind, v_displaced, import_id);
    END IF;
END
$$;

COMMENT ON FUNCTION patternmart.begin_import IS
    'Opens an import and removes what it replaces, or names the one that has the whole file '
    'already. PM113 for a file that overlaps a loaded one in any other way.';
