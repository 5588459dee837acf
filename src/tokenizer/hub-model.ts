// Hub conventions that tokenizers and models share.

export const HUB_MODEL_ID = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

export const isHubOffline = (): boolean => /^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '');
