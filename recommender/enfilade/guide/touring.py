from enfilade.guide.core import Core


class Touring(Core):
    pass
