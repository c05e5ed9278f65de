CREATE OR REPLACE FUNCTION patternmart.erase_states(p_id text)
RETURNS TABLE (what text, erased bigint)
LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM patternmart.source_events WHERE audience_id = p_id;
    DELETE FROM patternmart.uaci_etlpatternstateitem WHERE audience_id = p_id;

    what := 'pattern states';
    DELETE FROM patternmart.uaci_etlpatternstate WHERE audience_id = p_id;
    GET DIAGNOSTICS erased = ROW_COUNT;
    RETURN NEXT;

    -- Or the next run would publish that they left.
    DELETE FROM patternmart.met_changes WHERE audience_id = p_id;

    what := 'feed rows';
    DELETE FROM patternmart.pattern_transitions WHERE audience_id = p_id;
    GET DIAGNOSTICS erased = ROW_COUNT;
    RETURN NEXT;
END
$$;

COMMENT ON FUNCTION patternmart.erase_states IS
    'Removes an id''s derived events, states and feed rows. The next run corrects the totals.';
