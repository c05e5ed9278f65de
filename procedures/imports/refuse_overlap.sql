CREATE OR REPLACE FUNCTION patternmart.refuse_overlap(
    p_kind text, p_opening bytea[], p_cut_digests bytea[]
) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v_like patternmart.imports;
BEGIN
    SELECT * INTO v_like
    FROM patternmart.imports
    WHERE kind = p_kind AND in_force AND opening && (p_opening || p_cut_digests)
        -- A file's only line may have been half written, or whole and another row. Nothing tells.
        AND (patternmart.begin_alike(opening, p_opening) OR digest = ANY (p_cut_digests))
    ORDER BY import_id DESC
    LIMIT 1;

    IF FOUND THEN
        RAISE 'The file begins like import % (%), but neither equals nor extends it.',
            v_like.import_id, v_like.file_name
            USING ERRCODE = 'PM113', HINT = format(
                'If it is a correction, use --replace %s. If its rows are all new, use --separate. '
                'If only some days are, add --from and --to to that.',
                v_like.import_id);
    END IF;
END
$$;

COMMENT ON FUNCTION patternmart.refuse_overlap IS
    'For a file that continues no import: PM113 if it looks like another version of one.';
